"""What each view and page of plasticity says of itself."""

from evogui.views.explanation import Explanation

_PAPER = "Bullinaria (2005)"
_ERROR = "A year has 1,200 points, and an answer more than 0.2 from the truth is an error."

PLASTICITY = Explanation(
    "s(t) is the factor on all four learning rates at age t. It starts at 1 and tends to β, and τ is the years that "
    "it takes to get about two thirds of the way. Each thin curve is one network.",
    "No shape is good in itself: judge it by the errors. Below 1 a network learns more slowly than at birth, and "
    "above 1 faster.",
    f"{_PAPER}, section 5, and the left of Figure 5.",
    "models.md#age-dependent-plasticity",
)
RATES = Explanation(
    "The learning rates that the networks are born with, over evolution: one for each layer's weights, and one for "
    "its biases. The axis is logarithmic, and the curves are geometric means.",
    "No value is good in itself. A high rate learns fast, but can wreck what was learned. A curve that levels off has "
    "settled.",
    f"{_PAPER}, section 4 and Figure 2, which has the means of ten runs without s(t).",
    "views.md#time-plots",
)
HISTOGRAMS = Explanation(
    "How many networks made so many errors in their last year. Peak is a close look at the bulk. Tail has everyone, "
    "on a logarithmic scale, so that rare failures show. Click there to watch a life.",
    f"A tall peak far left, and an empty tail. The paper's peak is at 0, and ours near 10. {_ERROR}",
    f"After Figures 4 and 7 of {_PAPER}, which count ages 50 to 60 on fresh circles, as the Evaluation page does. "
    "It puts the tail down to risky learning; ours is mostly fresh mutants.",
    "reproduction.md#the-order-of-the-schemes-is-hidden-by-fresh-mutations",
)
LIFE = Explanation(
    "The errors in each year of life. In the square, the selected network says “inside” where the blue is strong, and "
    "is unsure where it is faint. The dashed line is the truth.",
    f"A curve that falls early and stays low, and a boundary on the dashed line. {_ERROR}",
    f"{_PAPER}: the task is in section 3 and Figure 1, and Figures 3 and 6 have such curves for fresh circles.",
    "models.md#age-dependent-plasticity",
)
HISTORY = Explanation(
    "The errors that the networks made in their last year, over evolution. Shading is the range that the line "
    "averages over, or that of other seeds: the legend says which. In stage 2, selection rewards early learning.",
    f"Lower is better. A mean far above the median means that a few fail badly. {_ERROR}",
    f"The errors are counted as in section 3 of {_PAPER}. The plot is ours.",
    "views.md#time-plots",
)
POPULATION = Explanation(
    "A row for each network, fittest at the top: its genes, shaded against the population's mean, then its errors. A "
    "mark on the left means that it will have children. Click a row to select it.",
    "A short bar is a small error. A column whose colour changes from top to bottom is a gene that goes with fitness.",
    f"The genes are those of {_PAPER}, sections 3 and 5. The picture is ours.",
)
NETWORK = Explanation(
    "The selected network, from its inputs x and y up to its answer. Wider links have larger weights. In the square, "
    "each straight line is where one hidden unit is half on. Point at a unit to find its line.",
    "The network's boundary should lie on the dashed truth. A unit whose line misses the square does little to shape "
    "it.",
    f"The network is that of {_PAPER}, section 3. The picture is ours.",
)
SIZE = Explanation(
    "The mean number of hidden units over evolution, where that number is a gene. Beside it is how many networks have "
    "each size now.",
    "A unit costs nothing here, so no size is good in itself. See whether the curve reaches the most allowed.",
    f"{_PAPER}, section 3, reports such a run in one sentence. The limit, the first sizes and the scheme are ours.",
    "models.md#evolving-size",
)

REPLAY = Explanation(
    "One network's life, year by year: what it takes for inside, that year's mistakes as crosses, its s(t) and its "
    "errors. Drag β, τ or the circle to give it another life beside its own.",
    f"Few crosses, soon and for good. One life can be luck, so trust the dashed mean of other lives. {_ERROR}",
    f"The life is that of {_PAPER}, sections 3 and 5. Altering it, or changing its world, is ours.",
    "inspecting.md#watch-a-life",
)
EVALUATION = Explanation(
    "Every network lives again on circles that it has never met. Learning has the mean errors at each age. Of the "
    "last ten years, Tail has how often a year is at least so bad, and Peak, off the projector, the usual errors.",
    f"Lower and further left is better. The tail's far end is a handful of lives. {_ERROR}",
    f"The test of {_PAPER}: Figures 3 and 4 without s(t), and 6 and 7 with it. Our Tail is cumulative.",
    "inspecting.md#evaluation",
)
TASK = Explanation(
    "On the left is what there is to learn: a boundary, your painting or your table. On the right, a network with the "
    "fittest genes has had one life to learn it.",
    f"Its boundary should follow the truth, with few crosses. {_ERROR}",
    f"The circles are those of {_PAPER}, section 3 and Figure 1. All other tasks, the noise and the changes are ours.",
    "own-boundaries.md",
)
