"""From a lesson's folder in solutions/ to what students are given."""
