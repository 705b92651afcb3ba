for (const city of ["ghent", "porto"]) {
  publish(`rides_${city}`, { type: "incremental", incrementalStrategy: "INSERT_OVERWRITE", partitionBy: "ride_day" }).query(
    (ctx) => `
      select * from ${ctx.ref("rides")}
      where starts_with(dock_id, '${city}') ${ctx.when(ctx.incremental(), "and ride_day >= current_date() - 3")}`,
  );
}

operate("forget_test_rides").queries((ctx) => [`delete from ${ctx.ref("rides")} where ride_day = current_date() and minutes = 0`]);
