"""What every other folder uses: errors, checked settings, files and the cache."""
