/* A duel in which the opponent learns to read the player.
 *
 * About twice a second the player strikes high, strikes low or throws. The opponent sees the last
 * few moves, guesses the next, and then learns what it was. Every minute the player takes up
 * another habit. An opponent that remembers only the last few seconds soon reads that one too,
 * while one that never forgets keeps expecting the old ones.
 */
#include <margent/margent.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  MOVES = 3,   /* High, low and throw are the labels 0, 1 and 2. */
  HISTORY = 2, /* The moves that the opponent looks back on. */
  FEATURES = HISTORY * MOVES,
  FRAMES_PER_SECOND = 60,
  FRAMES_PER_HABIT = 60 * FRAMES_PER_SECOND,
  WORK_PER_FRAME = 200000 /* Operations, not time, so that a replay gives the same duel. */
};

/* Every call returns a status, and one that fails has changed nothing. */
static void check(margent_status status) {
  if (status == MARGENT_OK) return;
  fprintf(stderr, "margent: %s\n", margent_status_text(status));
  exit(EXIT_FAILURE);
}

/* ---- The player ------------------------------------------------------------------------------ */

typedef enum Habit { CYCLE, ALTERNATE, DOUBLE_UP, CYCLE_BACK, HABITS } Habit;

static const char* const habit_names[HABITS] = {"cycles", "alternates", "doubles up",
                                                "cycles back"};

typedef struct Player {
  uint32_t seed;
  int recent[HISTORY]; /* The latest first. */
} Player;

/* A number from 0 to sides - 1, from a linear congruential generator. */
static int roll(Player* player, int sides) {
  player->seed = player->seed * 1664525U + 1013904223U;
  return (int)(player->seed >> 16) % sides;
}

static int choose_move(Player* player, Habit habit) {
  const int last = player->recent[0];
  const int before = player->recent[1];
  if (roll(player, 10) == 0) return roll(player, MOVES); /* No one is wholly predictable. */
  if (habit == CYCLE) return (last + 1) % MOVES;
  if (habit == CYCLE_BACK) return (last + MOVES - 1) % MOVES;
  if (habit == DOUBLE_UP) return last == before ? (last + 1) % MOVES : last;
  return last == before ? (last + 1) % MOVES : before;
}

static int make_move(Player* player, Habit habit) {
  const int move = choose_move(player, habit);
  for (int age = HISTORY - 1; age > 0; --age) player->recent[age] = player->recent[age - 1];
  player->recent[0] = move;
  return move;
}

/* Moves have no order, so each gets a feature of its own: 1 if it was made, and otherwise 0. */
static void describe(const Player* player, double features[FEATURES]) {
  for (int i = 0; i < FEATURES; ++i) features[i] = player->recent[i / MOVES] == i % MOVES;
}

/* ---- The opponent ---------------------------------------------------------------------------- */

typedef struct Opponent {
  margent_learner learner;
  int hits;
} Opponent;

/* This takes all the memory that the opponent will ever need. */
static Opponent create_opponent(size_t window, double max_age) {
  margent_options options = margent_default_options(MARGENT_SVC, FEATURES);
  options.classes = MOVES;
  options.window = window;   /* It holds at most this many moves... */
  options.max_age = max_age; /* ...and none for more than this many seconds. */
  options.scale = false;     /* The features are alike already. */
  options.gamma = 0.5;
  options.c = 10;
  options.update_work = 0; /* Learning only takes note. The solving is left to `think`. */

  Opponent opponent = {};
  margent_error error;
  if (margent_create(&opponent.learner, &options, &error) != MARGENT_OK) {
    fprintf(stderr, "margent: %s\n", error.text);
    exit(EXIT_FAILURE);
  }
  return opponent;
}

/* Once a frame: let old moves expire, and spend a fixed effort on the model. Work that does not fit
 * waits for the next frame, and the model can be asked in the meantime. */
static void think(Opponent* opponent, double now) {
  check(margent_advance(&opponent->learner, now));
  check(margent_step(&opponent->learner, WORK_PER_FRAME, nullptr));
}

/* Guesses the move from what came before it, and only then learns it. */
static void face(Opponent* opponent, const double features[FEATURES], int move, double now) {
  double guess = 0; /* With nothing to go on, it guards high. */
  const margent_status status = margent_predict(&opponent->learner, features, FEATURES, &guess);
  if (status != MARGENT_NO_SAMPLES) check(status);
  opponent->hits += guess == move;
  check(margent_learn_at(&opponent->learner, features, FEATURES, move, now, nullptr));
}

/* ---- The match ------------------------------------------------------------------------------- */

/* Plays one habit's minute, and returns the number of moves in it. */
static int play(Player* player, Habit habit, Opponent* opponents[2]) {
  int moves = 0;
  for (int frame = 0; frame < FRAMES_PER_HABIT; ++frame) {
    const double now = (double)((int)habit * FRAMES_PER_HABIT + frame) / FRAMES_PER_SECOND;
    for (int i = 0; i < 2; ++i) think(opponents[i], now);
    if (roll(player, FRAMES_PER_SECOND / 2) != 0) continue;

    double features[FEATURES];
    describe(player, features);
    const int move = make_move(player, habit);
    for (int i = 0; i < 2; ++i) face(opponents[i], features, move, now);
    ++moves;
  }
  return moves;
}

int main() {
  Player player = {.seed = 1};
  Opponent nimble = create_opponent(100, 12);
  Opponent stubborn = create_opponent(1000, 3600); /* More than the whole match. */
  Opponent* opponents[2] = {&nimble, &stubborn};

  printf("Moves guessed, where chance is 33%%\n");
  printf("%-12s %14s %15s\n", "the player", "12 s of memory", "never forgets");
  int leads = 0;
  for (Habit habit = CYCLE; habit < HABITS; ++habit) {
    nimble.hits = stubborn.hits = 0;
    const int moves = play(&player, habit, opponents);
    printf("%-12s %13d%% %14d%%\n", habit_names[habit], 100 * nimble.hits / moves,
           100 * stubborn.hits / moves);
    leads += habit != CYCLE && nimble.hits > stubborn.hits;
  }
  printf("The short memory did better after %d of %d changes.\n", leads, HABITS - 1);

  check(margent_destroy(&nimble.learner));
  check(margent_destroy(&stubborn.learner));
  return EXIT_SUCCESS;
}
