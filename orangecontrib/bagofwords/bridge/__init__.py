"""The bag as Orange data: its columns, its corpus and its learner. It knows no Qt."""
