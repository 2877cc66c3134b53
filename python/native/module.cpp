// countbench._native: the part of each call that has to do with its arrays. It is C++ since a small count takes less
// time than a few lines of Python.
#include "calls.h"
#include "counting.h"

using namespace nb::literals;

NB_MODULE(_native, module)
{
    nb::set_leak_warnings(false); // the frameworks and the caches of bins live as long as the process
    module.attr("VERSION") = countbench_version();
    module.attr("DIMENSIONS_MAX") = COUNTBENCH_DIMENSIONS_MAX;
    module.def("check_size", check_size);

    nb::class_<even_bins>(module, "EvenBins")
        .def(nb::init<uint32_t, double, double, const char *, const char *>())
        .def("rise", [](const even_bins &bins) { return even_edges_rise(&bins.edges); })
        .def("edge", [](const even_bins &bins, uint32_t i) { return even_edge(&bins.edges, i); })
        .def("keep", [](even_bins &bins, uint64_t first, uint64_t last) {
            bins.dimension.flags |= COUNTBENCH_EXACT_ENDS;
            bins.dimension.first = first;
            bins.dimension.last = last;
        });

    auto any = [](const char *name) { return nb::arg(name).none(); };
    nb::class_<framework>(module, "Caller")
        .def(nb::init<nb::object>())
        .def("is_watched", &framework::is_watched)
        .def("bincount", bincount, "x"_a, any("weights"), any("minlength"), any("length"), any("axis"),
             "reproducible"_a, any("out"))
        .def("rank", rank, "x"_a, any("length"), "stable"_a, any("out"))
        .def("histogram", histogram, "values"_a, "bins"_a, "like_histogramdd"_a, any("weights"), any("axis"),
             "density"_a, "reproducible"_a, any("out"), "with_edges"_a);
}
