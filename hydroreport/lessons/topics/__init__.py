"""The lessons. Each module has its EXPERIMENTS, and a script of its name in templates/lessons."""

SYLLABUS = {
    1: "correlation",
    2: "observed_range",
    3: "agreement",
    4: "outliers",
    5: "zeros",
    6: "patterns",
    7: "pooling",
    8: "sample_size",
    9: "low_flows",
    10: "timing",
}
