"""Li & Guo's equations as printed: dense and in float64. An oracle, and the speed baseline."""

import numpy as np
from scipy.special import expit


class LiteralModel:
    def __init__(self, X, Y, eta, rho, alpha=0.05, sigmoid=True):
        self.X, self.Y, self.eta, self.rho, self.alpha = X, Y, eta, rho, alpha
        self.sigmoid = sigmoid

    def codes(self, W_x, W_y, bias):
        H = np.hstack([self.X @ W_x, self.Y @ W_y]) + bias
        return np.hsplit(expit(H) if self.sigmoid else H, [W_x.shape[1]])

    def ridge(self, inputs, targets):
        centred = inputs - inputs.mean(axis=0)
        gram = centred.T @ centred + self.alpha * np.eye(inputs.shape[1])
        weights = np.linalg.solve(gram, centred.T @ targets)
        return weights, (targets - inputs @ weights).mean(axis=0)

    def step_one(self, encoders):
        """Eq. (14) to (16): (A, a), (Ω, q), (U, d)."""
        S, Z = self.codes(*encoders)
        return self.ridge(np.hstack([S, Z]), self.Y), self.ridge(self.X, Z), self.ridge(S, self.X)

    def residuals(self, S, Z, decoders):
        (A, a), (omega, q), (U, d) = decoders
        return np.hstack([S, Z]) @ A + a - self.Y, Z - self.X @ omega - q, S @ U + d - self.X

    def objective(self, encoders, decoders):
        """Eq. (7)."""
        of_Y, of_Z, of_X = self.residuals(*self.codes(*encoders), decoders)
        (A, _), (omega, _), (U, _) = decoders
        W_x, W_y, _ = encoders
        losses = _norm(of_Z) + self.eta * _norm(of_Y) + self.rho * _norm(of_X)
        penalties = _norm(W_x) + _norm(W_y) + _norm(omega) + self.eta * _norm(A)
        return losses + self.alpha * (penalties + self.rho * _norm(U))

    def gradient(self, encoders, decoders):
        """Of Eq. (18), for W_x, W_y and both biases."""
        S, Z = self.codes(*encoders)
        of_Y, of_Z, of_X = self.residuals(S, Z, decoders)
        (A, _), _, (U, _) = decoders
        slope = 2 * (self.eta * of_Y @ A.T + np.hstack([self.rho * of_X @ U.T, of_Z]))
        if self.sigmoid:
            slope *= np.hstack([S * (1 - S), Z * (1 - Z)])
        (W_x, W_y, _), m = encoders, S.shape[1]
        return (
            self.X.T @ slope[:, :m] + 2 * self.alpha * W_x,
            self.Y.T @ slope[:, m:] + 2 * self.alpha * W_y,
            slope.sum(axis=0),
        )

    def algorithm_one(self, encoders, rounds, steps=5):
        """The final objective. Each line search starts from twice the last step."""
        length = 0.0
        for _ in range(rounds):
            decoders = self.step_one(encoders)
            value = self.objective(encoders, decoders)
            for _ in range(steps):
                gradient = self.gradient(encoders, decoders)
                squared = sum(map(_norm, gradient))
                length = 2 * length or squared**-0.5
                while True:
                    trial = [w - length * g for w, g in zip(encoders, gradient, strict=True)]
                    if (new := self.objective(trial, decoders)) <= value - 1e-4 * length * squared:
                        break
                    length /= 2
                encoders, value = trial, new
        return self.objective(encoders, self.step_one(encoders))


def _norm(matrix):
    return float(np.vdot(matrix, matrix))
