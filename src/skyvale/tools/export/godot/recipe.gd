# $notice
## Which shaders draw the sky, and which tables each one reads.

## Each comes after those that it reads. The last is the sunlight on the ground, by elevation.
const TABLES := $tables

const SKY := $sky
