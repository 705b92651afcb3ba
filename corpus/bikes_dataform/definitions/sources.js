declare({ schema: "raw", name: "raw_rides" });
declare({ schema: "raw", name: "raw_repairs" });
