"""Multi-label learning with local label correlations (Huang & Zhou 2012)."""
