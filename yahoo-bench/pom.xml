<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.secstream</groupId>
    <artifactId>secstream-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>secstream-yahoo-bench</artifactId>
  <description>The Yahoo Streaming Benchmark, with its baselines.</description>

  <dependencies>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-benchmarks</artifactId>
    </dependency>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
