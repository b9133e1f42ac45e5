// Passes the columns of a data frame to a model that reads tables.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "bindings.hpp"
#include "margent/table_model.hpp"

namespace margent::python {
namespace {

std::vector<double> copy_of(const Vector& values) {
  return {values.data(), values.data() + values.size()};
}

void bind_table_types(nb::module_& module) {
  nb::class_<Column>(module, "Column")
      .def_static("numbers",
                  [](const Vector& values) { return Column::numbers({}, copy_of(values)); })
      .def_static("dates",
                  [](const Vector& seconds) { return Column::dates({}, copy_of(seconds)); })
      .def_static("text",
                  [](const std::vector<std::string>& cells) { return Column::text({}, cells); });
  nb::class_<Table>(module, "Table")
      .def(nb::new_([](const std::vector<std::string>& names) {
        Table table;
        for (const std::string& name : names) table.columns.push_back({std::string(trimmed(name))});
        return table;
      }))
      .def("fill", [](Table& table, std::size_t place, Column column) {
        column.name = table.columns.at(place).name;
        table.columns[place] = std::move(column);
      });
  nb::class_<EncodedColumn>(module, "EncodedColumn")
      .def_ro("name", &EncodedColumn::name)
      .def_prop_ro("type", [](const EncodedColumn& column) { return name_of(column.type); })
      .def_prop_ro("label", [](const EncodedColumn& column) {
        return column_label(column.name, column.place);
      });
  nb::class_<Unseen>(module, "Unseen")
      .def_ro("cells", &Unseen::cells)
      .def_ro("example", &Unseen::example);
}

}  // namespace

void bind_table(nb::module_& module) {
  bind_table_types(module);
  nb::class_<Encoding>(module, "Encoding")
      .def_prop_ro("columns",
                   [](const Encoding& encoding) -> const auto& { return encoding.parts().columns; })
      .def_prop_ro("is_plain", &Encoding::is_plain)
      .def_prop_ro("feature_names", &Encoding::feature_names)
      .def("locate", &Encoding::locate)
      .def("apply", [](const Encoding& encoding, const Table& table) {
        std::vector<Unseen> unseen;
        Matrix x = [&] {
          const nb::gil_scoped_release released;
          return encoding.apply(table, &unseen);
        }();
        return std::pair(to_arrays(std::move(x)), std::move(unseen));
      });
  module.def("targets_for", [](const Model& model, const Column& column) {
    Targets targets = targets_for(model, column);
    return std::pair(to_array(std::move(targets.y)), to_array(std::move(targets.unknown)));
  });
}

}  // namespace margent::python
