<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.secstream</groupId>
    <artifactId>secstream-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>secstream-scheduler</artifactId>
  <description>Storm plug-in that keeps each component on supervisors of its tier.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-server</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
