"""Real, generated and simulated people, as frames whose columns are the forms' wire names."""
