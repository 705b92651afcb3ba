name: tour
profile: tour
