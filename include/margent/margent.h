/* margent for C, game engines and devices: online learners, and prediction from trained models.
 *
 * Only margent_create, margent_load, margent_model_load and margent_model_vectorize allocate. No
 * call starts a thread, lets an exception out, or prints. A call that fails has changed nothing.
 * The same calls give the same bits on every instruction set. Use a handle from one thread at a
 * time.
 */
#ifndef MARGENT_MARGENT_H
#define MARGENT_MARGENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(modernize-use-using): this is C. */
#ifdef __cplusplus
extern "C" {
#endif

typedef enum margent_status {
  MARGENT_OK = 0,
  MARGENT_BAD_HANDLE, /* Null, never created, destroyed, or of the other kind. */
  MARGENT_NULL_ARGUMENT,
  MARGENT_BAD_OPTION,
  MARGENT_WRONG_WIDTH,      /* The count is not the number of features. */
  MARGENT_BAD_VALUE,        /* NaN, infinite, beyond 1e100, or too large for the kernel. */
  MARGENT_BAD_LABEL,        /* A classifier's label is not a whole number. */
  MARGENT_TOO_MANY_CLASSES, /* More than the option `classes`. */
  MARGENT_UNKNOWN_ID,       /* Never learned, expired, or forgotten already. */
  MARGENT_NO_SAMPLES,       /* The learner holds nothing to predict from. */
  MARGENT_BUFFER_TOO_SMALL,
  MARGENT_BAD_SAVE,      /* Damaged, cut off, or from a newer margent. */
  MARGENT_OTHER_OPTIONS, /* The save is whole, but not of a learner like this one. */
  MARGENT_OUT_OF_MEMORY,
  MARGENT_CANNOT_PREDICT, /* The model only transforms, as a PCA or a topic model does. */
  MARGENT_READS_NO_TEXT,
  MARGENT_BAD_TEXT /* Not UTF-8. */
} margent_status;

/* A short sentence, in static storage. */
const char* margent_status_text(margent_status status);
const char* margent_version(void);

/* Why a creation failed, in more detail than its status. */
typedef struct margent_error {
  char text[256];
} margent_error;

/* ---- Online learners ------------------------------------------------------------------------- */

enum { MARGENT_SVC, MARGENT_SVR, MARGENT_KNN, MARGENT_ADAPTIVE };
enum { MARGENT_LINEAR, MARGENT_POLY, MARGENT_RBF, MARGENT_SIGMOID };
enum { MARGENT_PROJECT, MARGENT_NEWEST };
#define MARGENT_UNLIMITED UINT64_MAX

/* Start from margent_default_options. One that the type does not use must keep its default. */
typedef struct margent_options {
  int type;
  size_t features;
  size_t classes;   /* The most that will ever appear. 2. */
  size_t window;    /* The most samples that are held. 1,000. */
  double max_age;   /* An older sample goes. Infinity. */
  double half_life; /* A sample's weight halves in this time. Infinity. */
  bool scale;       /* Standardise the features by their recent values. True. */

  int kernel;        /* MARGENT_RBF. */
  double gamma;      /* 0, which follows the data. */
  int degree;        /* 3. */
  double coef0;      /* 0. */
  double c;          /* 1. */
  double epsilon;    /* For MARGENT_SVR. 0.1. */
  double tol;        /* 0.001. */
  double cache_size; /* MiB for kernel values, and as much again to change the scaling. 32. */
  size_t neighbors;  /* For MARGENT_KNN. 5. */

  size_t budget; /* The most kernel values for a decision. 0, for no limit. */
  int policy;    /* MARGENT_PROJECT. */
  /* Operations for each change; a million take about 0.1 ms on a desktop processor. 0 leaves all
   * to margent_step. Unlimited. */
  uint64_t update_work;

  const char* instruction_set; /* Such as "avx2". Null, for the fastest. */
} margent_options;

margent_options margent_default_options(int type, size_t features);

/* The caller owns the handle, and may copy it. Destroying one copy makes them all bad handles. */
typedef struct margent_learner {
  void* state;
  uint64_t seal;
} margent_learner;

/* `error` may be null. */
margent_status margent_create(margent_learner* learner, const margent_options* options,
                              margent_error* error);
margent_status margent_destroy(margent_learner* learner);

/* Adds a sample with a label or a target, and gives its id if `id` is not null. It is dated with
 * the clock's time. Until the first margent_learn_at or margent_advance, the clock counts samples.
 */
margent_status margent_learn(margent_learner* learner, const double* x, size_t count, double y,
                             uint64_t* id);
/* Dates may come in any order. One that is ahead of the clock advances it. A sample that is too old
 * to be held still gets an id. */
margent_status margent_learn_at(margent_learner* learner, const double* x, size_t count, double y,
                                double date, uint64_t* id);
margent_status margent_forget(margent_learner* learner, uint64_t id);
/* Moves the clock forward, which expires and fades samples. */
margent_status margent_advance(margent_learner* learner, double time);
/* Spends about `work` operations on the backlog. `more`, if not null, says whether any is left. */
margent_status margent_step(margent_learner* learner, uint64_t work, bool* more);

/* A label or a value. */
margent_status margent_predict(margent_learner* learner, const double* x, size_t count,
                               double* prediction);
/* The same, for a sample whose label will follow. MARGENT_ADAPTIVE notes what its members said, and
 * judges them by that when the label comes. Use it if labels come late. */
margent_status margent_predict_before_label(margent_learner* learner, const double* x, size_t count,
                                            double* prediction);
/* For up to two classes one value, positive for the higher label. For more, a score for each class
 * by rising label. `size` gives the room in `values`, and receives the number that there are. */
margent_status margent_decide(margent_learner* learner, const double* x, size_t count,
                              double* values, size_t* size);
/* The labels so far, rising. `size` is as above. */
margent_status margent_classes(const margent_learner* learner, double* labels, size_t* size);
/* What a label stands for in the save that the learner was loaded from, or else null. */
margent_status margent_class_name(const margent_learner* learner, double label, const char** name);
/* The scaling in force: a feature becomes (x - shift) / divisor. */
margent_status margent_scaling(const margent_learner* learner, double* shifts, double* divisors,
                               size_t count);

typedef struct margent_info {
  size_t features;
  size_t samples;   /* Held now. */
  uint64_t learned; /* Ever. */
  double time;
  size_t backlog;  /* Removals not yet made, and machines not yet solved or within the budget. */
  double gap;      /* Of an SVC or SVR. While there is a backlog, a bound on it. */
  double gamma;    /* In force. */
  uint64_t epochs; /* How often the scaling has changed. */
  bool rescaling;  /* The next scaling is being prepared. */
  uint64_t work;   /* The operations spent so far. */
} margent_info;

/* It costs a pass over the window for each class. */
margent_status margent_inspect(const margent_learner* learner, margent_info* info);
/* |w - w'| / |w|, where w' is the model within the budget. It costs `budget` kernel rows. */
margent_status margent_budget_error(const margent_learner* learner, double* error);

/* The size of every save of this learner. */
margent_status margent_save_size(const margent_learner* learner, size_t* size);
/* Writes exactly that many bytes, which are also a model file for Python and the command line. */
margent_status margent_save(const margent_learner* learner, void* buffer, size_t capacity);
/* Returns the learner to a save of itself, or of one with the same options. */
margent_status margent_restore(margent_learner* learner, const void* bytes, size_t size);
/* Creates a learner from any save, and keeps its names. One that learned wide, sparse samples in
 * another interface allocates as it learns, and its saves vary in size. */
margent_status margent_load(margent_learner* learner, const void* bytes, size_t size,
                            margent_error* error);

/* ---- Trained models -------------------------------------------------------------------------- */

typedef struct margent_model {
  void* state;
  uint64_t seal;
} margent_model;

/* Reads the bytes of a model file from Python, C++ or the command line. */
margent_status margent_model_load(margent_model* model, const void* bytes, size_t size,
                                  margent_error* error);
margent_status margent_model_destroy(margent_model* model);
margent_status margent_model_features(const margent_model* model, size_t* features);

/* A label, a value, a cluster's number from 0, or for one-class 1 (inlier) or -1. The model's own
 * steps are applied. Of several targets this is the first. */
margent_status margent_model_predict(margent_model* model, const double* x, size_t count,
                                     double* prediction);
/* One value for each pair of classes, in the order (0,1), (0,2), ... (1,2), ..., positive for the
 * second; one for each class or target of a linear model with several; the distance to each
 * centre of k-means; the neighbours' share of votes for each class, or their mean of each target;
 * or the one value of any other model. `size` is as in margent_decide. */
margent_status margent_model_decide(margent_model* model, const double* x, size_t count,
                                    double* values, size_t* size);
/* x after the model's steps, such as its principal components or its topics. `size` is as in
 * margent_decide. */
margent_status margent_model_transform(margent_model* model, const double* x, size_t count,
                                       double* values, size_t* size);
/* For a model that reads text: fills x, the input of the three functions above, from one document
 * in UTF-8. It allocates in proportion to the document. */
margent_status margent_model_vectorize(const margent_model* model, const char* text, size_t bytes,
                                       double* x, size_t count);
/* What a label stands for, or null if the model has no names. It lives as long as the model. */
margent_status margent_model_class_name(const margent_model* model, double label,
                                        const char** name);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-use-using) */

#endif
