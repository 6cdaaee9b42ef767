<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.secstream</groupId>
    <artifactId>secstream-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>secstream-cli</artifactId>
  <description>The secstream command, file intake and the embedded cluster.</description>

  <dependencies>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-compiler</artifactId>
    </dependency>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-keymanager</artifactId>
    </dependency>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-device</artifactId>
    </dependency>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-scheduler</artifactId>
    </dependency>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-topologies</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-server</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>
