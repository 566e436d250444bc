"""Li & Guo, "Bi-directional representation learning for multi-label classification", 2014."""
