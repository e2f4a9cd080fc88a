"""The sky language, the skies that are built in, and the places of the sun and the moon."""
