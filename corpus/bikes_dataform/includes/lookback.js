module.exports = { days: Number(dataform.projectConfig.vars.lookbackDays) };
