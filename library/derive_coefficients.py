"""Prints the constants of elementary.fs: `python3 derive_coefficients.py`, with mpmath installed."""

from mpmath import mp, mpf, atanh, cos, exp, floor, frexp, ldexp, log, lu_solve, matrix, pi, polyval, sin, sqrt, tanh

mp.dps = 60


def minimax(target, weight, low, high, terms):
    """The polynomial with the least greatest `weight * error`, by Remez's exchange, highest power first."""
    grid = [low + (high - low) * (1 - cos(pi * (i + 0.37) / 1200)) / 2 for i in range(1200)]
    points = [grid[(2 * i + 1) * 600 // (terms + 1) + 7] for i in range(terms + 1)]
    for _ in range(12):
        rows = [[x**j for j in reversed(range(terms))] + [(-1) ** i / weight(x)] for i, x in enumerate(points)]
        *coefficients, _ = lu_solve(matrix(rows), matrix([target(x) for x in points]))
        peaks = []
        for x in grid:
            error = (polyval(coefficients, x) - target(x)) * weight(x)
            if not peaks or (error > 0) != (peaks[-1][1] > 0):
                peaks.append((x, error))
            elif abs(error) > abs(peaks[-1][1]):
                peaks[-1] = (x, error)
        while len(peaks) > terms + 1:
            peaks.pop(0 if abs(peaks[0][1]) < abs(peaks[-1][1]) else -1)
        points = [x for x, _ in peaks]
    return coefficients, max(abs(error) for _, error in peaks)


def show_polynomial(name, target, weight, low, high, *sizes):
    for terms in sizes:
        coefficients, error = minimax(target, weight, low, high, terms)
        print(f"{name}, relative error {float(error):.1e}:", *map(float, coefficients))


def show_odd(name, function, bound, *sizes):
    """For f(x) = x + x * z * P(z), with z = x * x."""
    target = lambda z: (function(sqrt(z)) / sqrt(z) - 1) / z
    show_polynomial(name, target, lambda z: z * sqrt(z) / function(sqrt(z)), 0, mpf(bound) ** 2, *sizes)


def show_parts(name, value, *widths):
    """A constant as a sum, whose leading parts are short enough for their multiples to be exact."""
    parts = []
    for width in widths:
        fraction, exponent = frexp(value - sum(parts))
        parts.append(ldexp(floor(ldexp(fraction, width) + 0.5), exponent - width))
    print(f"{name}:", *map(float, parts), float(value - sum(parts)))


show_polynomial("exp", lambda r: (exp(r) - 1 - r) / r**2, lambda r: r**2 / exp(r), -0.3467, 0.3467, 10, 5)
show_odd("atanh", atanh, 0.1716, 8, 7, 3)
show_odd("sin, quarter turn", sin, 0.7854, 6)
show_odd("sin, half turn", sin, 1.5709, 4)
show_polynomial("cos", lambda z: (cos(sqrt(z)) - 1 + z / 2) / z**2, lambda z: z**2 / cos(sqrt(z)), 0, 0.7854**2, 6)
show_odd("tanh", tanh, 0.625, 11, 5)
show_parts("log 2", log(2), 32)
show_parts("log 2, float32", log(2), 15)
show_parts("pi / 2", pi / 2, 35, 35)
show_parts("pi", pi, 33)
