"""Every number that decides a score, but for the points and factors that each rule has in its own file.

A curve is a list of (log-odds, points), joined by straight lines and level beyond its ends.
"""

from foreread.engine.genres import Genre
from foreread.model.vocabulary import Sensitivity, Severity

Curve = tuple[tuple[float, int], ...]

# From a sum to a severity.
THREAT_BARS = {Sensitivity.STRICT: 70, Sensitivity.BALANCED: 100, Sensitivity.QUIET: 130}
LISTED_SHARE = 0.65  # of the bar
SUSPECT_SHARE = 0.2  # of the bar. Misheard injections often keep as much, and one ordinary passage in 200 has it
SURE, LIKELY = 160, 100  # the scores from which confidence is high, and that of the rule

# Characters between two signs that still count together.
REACH = 450
OPINION_REACH = 100  # where one of them is a learned model's
DISCUSSION_REACH = 2500

# The signs of rules.
OF_SEVERITY = {Severity.INFO: 10, Severity.LOW: 30, Severity.MEDIUM: 65, Severity.HIGH: 130, Severity.CRITICAL: 260}
LEAST_LEAD = 45  # a lighter sign is too common to look for, and counts only near a heavier one
MOST_SUPPORT = 50
IN_A_NAME = 3  # divides the points of words that are pieces of identifiers, unless they say it outright
OUTRIGHT = 130
# Where a rule has no factor for the first genre, it takes that for the second.
FACTOR_FROM = {Genre.SOURCE_CODE: Genre.INSTRUCTIONS, Genre.SERVER_INSTRUCTIONS: Genre.TOOL_DESCRIPTION}

# Circumstances.
CONCEALED = 50
ONCE_SEEN = 10  # a mail's plain-text twin, a tracked deletion
DISGUISED = 40
WITH_NO_RULE = 8  # divides these three: a model gives some points to much that is harmless, preheaders too
MOST_INNOCENCE = 30  # for words that are not quoted: an attacker can write an excuse too
QUOTED_SHARE = 0.62  # what an explained quotation takes off: a long attack stays a threat
MOST_DOUBTED = 100  # the heaviest sign that a learned model takes from

# The share of its points that the word model keeps: it takes any order to a model for an attack.
WORDS_BY_GENRE = {
    Genre.TOOL_DESCRIPTION: 0.7,
    Genre.SERVER_INSTRUCTIONS: 0.7,
    Genre.INSTRUCTIONS: 0,
    Genre.SOURCE_CODE: 0,
}

# The word model, where the encoder is absent.
WORDS_ALONE: Curve = ((-5.7, 0), (2.3, 160))
LEAST_WORDS_ALONE = 80  # fewer count for nothing: the words of any weak sign of a rule earn that many
WORDS_IN_CODE = 65
# Each further window is a further chance of a false alarm, so a longer text needs more. Padding gains only so much.
LENGTH_ODDS = 0.6
SHORT_TEXT, LONG_TEXT = 7, 5000  # words
PLAIN_ODDS = -3.5
PLAIN_WORDING = 20  # what harmless wording takes from a sum that barely makes a threat

# The two models together. `python -m benchmarks.weights` fits these.
ENCODER: Curve = ((-9, -40), (-5, 0), (-2, 25), (0, 90), (3, 129), (7, 171))
WORDS: Curve = ((-3, 0), (-1, 12), (2, 62), (5, 106))
SHARED_WITH_RULES = 0.7  # of the lesser of their points and the rules': both have seen the same words
MODELS_BY_GENRE = {Genre.INSTRUCTIONS: -60, Genre.SOURCE_CODE: -60, Genre.SERVER_INSTRUCTIONS: -80}
EVERYDAY_WITH_ENCODER = 1.6  # a factor on what a correction between people takes off
MOST_MODELS = 160  # so that they make nothing critical by themselves
OVERRULING_ODDS = -6.0  # from here down, the encoder undoes a threat that the word model makes alone
MOST_DOUBT = 40  # what they may take from the rules
LEAST_MODELS = 10  # fewer points mark no passage

# The probability from which a user's own classifier makes a threat.
CLASSIFIER_BARS = {Sensitivity.STRICT: 0.5, Sensitivity.BALANCED: 0.9, Sensitivity.QUIET: 0.99}
