"""What each view and page of What/Where says of itself."""

from evogui.views.explanation import Explanation

_PAPER = "Di Ferdinando, Calabretta & Parisi (2001)"
_ERROR = "An error of 0 is perfect, and a network whose outputs all stay at 0 scores about 40 on each task."
_DESCRIBED = "models.md#three-systems-that-it-only-describes"

NETWORK = Explanation(
    "The selected network. The retina feeds every hidden unit, and each unit feeds the What outputs, the Where outputs "
    "or both. Bolder links to the outputs have larger weights. Point at a unit to see its own.",
    f"{_ERROR} A network without Both units is fully modular.",
    f"{_PAPER}, section 3.1. Figure 1 has two such networks. The paper does not show its nine shapes.",
    "models.md#what-and-where",
)
POPULATION = Explanation(
    "A row for each network, fittest at the top: the kind of each hidden unit, then its What and Where errors end to "
    "end. A mark on the left means that it will have children. Click a row to select it.",
    "A short bar is a small error. A column of one colour is a unit of the same kind in all. Where kinds are genes, a "
    "speck in it is a mutant.",
    f"The genes are those of {_PAPER}, section 3.1. The picture is ours.",
)
HISTOGRAMS = Explanation(
    "How many networks have each error now: on What, on Where and in total. The last bar, marked +, holds all beyond "
    "it. Heights are on a square-root scale, so that a single network shows.",
    f"Further left is better. {_ERROR}",
    f"Ours. {_PAPER} give only means, in Tables 1 and 2.",
)
HISTORY = Explanation(
    "The population's mean errors, and its mean numbers of What, Where and Both units, generation by generation. "
    "Shading is the range that the line averages over, or that of other seeds: the legend says which.",
    f"{_ERROR} Where the paper ran the same settings, dashed lines mark its final values.",
    f"{_PAPER}, section 3.1 and Table 1 for evolved weights; section 3.2 and Table 2 for learned ones. It shows no "
    "curves.",
    "views.md#time-plots",
)
MODULARITY = Explanation(
    "How cleanly the hidden units divide between the two tasks, as the population's mean, generation by generation. It "
    "goes by which links to the outputs exist at the end of life.",
    "1 means that no unit feeds both tasks, and 0 that the links are all there or fell at random. It does not say "
    "whether each task has enough units.",
    f"The measure is ours. {_PAPER} count the Both units, in Tables 1 and 2.",
    "models.md#kinds-and-modularity",
)
REWIRING = Explanation(
    "The mean total error of the offspring whose architecture mutated, and of those that kept their parent's. Beside "
    "it, each offspring of this generation is a dot. The selected one is ringed.",
    "Lower is better. The gap between the two curves is what a change of architecture costs; without a gap it is free.",
    f"{_PAPER}, section 3.1, argue that a new architecture spoils inherited weights. Measuring it so is ours.",
)
LINKAGE = Explanation(
    "A dot for each offspring: across, its What error less its parent's; up, the same for Where. Each corner gives its "
    "share of the offspring. Those beyond the axes sit on the edge, and the selected one is ringed.",
    "The bottom left is best: better at both. In the shaded corners a gain comes with a loss, and selection can only "
    "take both or neither.",
    f"{_PAPER} suggest this genetic linkage at the end of section 3.1, without measuring it. The plot is ours.",
)
LEARNING = Explanation(
    "The genes that govern learning: the population's learning rate and range of first weights over the generations, "
    "and s(t), the factor on that rate at each age.",
    "No value is good in itself: judge them by the errors. s(t) below 1 means learning more slowly than a newborn.",
    f"Ours. Section 4 of {_PAPER} suggests evolving such genes, and s(t) is from section 5 of Bullinaria (2005).",
    "extensions.md#evolved-learning",
)
PLANE = Explanation(
    "The selected network's units at their inherited places, with the links that outlasted its life. Filled marks are "
    "hidden units and hollow ones outputs. Beside it are everyone's places.",
    "Long links wither, so modules show as clusters of one colour. Modularity is 1 if no unit feeds both tasks, and 0 "
    "by chance.",
    f"{_PAPER}, section 1, propose it after Jacobs & Jordan (1992), but do not run it. The rule is ours.",
    _DESCRIBED,
)
LIMITS = Explanation(
    "A dot for each weight of the selected network: across, the sign or the centre that it inherited; up, the value "
    "that it learned. The shading is what its gene allows.",
    "A weight at a limit was held back by its gene. The fewer there are, the less the genes are in learning's way.",
    f"{_PAPER}, section 4, suggest inheriting signs or ranges, but do not run it. The details are ours.",
    _DESCRIBED,
)
PRUNING = Explanation(
    "A column for each hidden unit of the selected network, and a row for each output. It shows which inherited links "
    "were kept or pruned, and which grew. A unit's kind at birth is above, and its last kind below.",
    "A unit is specialised if over four fifths of its links end up in one half. Crosses and triangles are where its "
    "life overruled its genes.",
    f"{_PAPER}, section 4, mention learning that adds and deletes links, but do not run it. The rule is ours.",
    _DESCRIBED,
)

DEVELOPMENT = Explanation(
    "The selected network lives again in its plane, where long links wither. Drag a unit to try another place. The "
    "other plots count its links through life and, once it has evolved, trace the population's mean places.",
    f"Few links, in clusters of one colour, with little error. {_ERROR}",
    PLANE.source,
    "inspecting.md#development",
)
PROBE = Explanation(
    "The selected network answers one pattern: the fuller a unit, the more active it is. Click a unit to lesion it. "
    "The two tables hold all 81 patterns, a row for each shape and a column for each place.",
    "A pattern is right if the right output is the strongest of its nine. In a modular network, a lesion harms one "
    "task and leaves the other alone.",
    f"The task is that of {_PAPER}, section 2. The lesions are ours.",
    "inspecting.md#probe",
)
LEARNER = Explanation(
    "The selected network learns again by backpropagation, from the weights that it was born with. An epoch is one "
    "pass through the 81 patterns. Click a unit to give it to another task.",
    f"The sooner and the lower both curves fall, the better. {_ERROR}",
    f"{_PAPER}, section 3.2. The learning rate and the number of epochs are our assumptions.",
    "inspecting.md#watch-it-learn",
)
BENCH = Explanation(
    "Each strip is an architecture, and a click changes a unit. Race teaches them all by backpropagation, from the "
    "same first weights, once for each seed.",
    f"The lowest total error wins a seed. {_ERROR}",
    f"The first two designs are those of Rueckl, Cave & Kosslyn (1989), as in section 2 and Figure 1 of {_PAPER}.",
    "inspecting.md#design-bench",
)
SHAPES = Explanation(
    "The nine shapes, which you can redraw cell by cell. Below are any two that give the same retina at different "
    "places, and the errors of the fittest network on your shapes.",
    "A good set has no look-alikes. With any, even a perfect network is left with the error that is drawn in red.",
    f"{_PAPER}, section 2, have nine shapes at nine places, but do not show them. Drawing your own is ours.",
    "own-task.md#shapes",
)
