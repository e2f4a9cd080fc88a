"""Making places: landforms, the ecology that covers them, and the models of their plants."""
