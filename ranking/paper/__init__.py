"""The ranker of Jaffe, White, Schuler, Fosler-Lussier, Rosenfeld and Danforth (2015), and its two comparisons.

It serves the experiments. Characters are answered by `ranking.questions`.
"""
