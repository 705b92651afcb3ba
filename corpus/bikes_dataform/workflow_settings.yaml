defaultProject: bikes
defaultDataset: marts
defaultLocation: EU
defaultAssertionDataset: checks
vars:
  lookbackDays: "3"
