<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.secstream</groupId>
    <artifactId>secstream-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>secstream-device</artifactId>
  <description>Encrypts readings by a device contract and publishes them to Kafka.</description>

  <dependencies>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
    </dependency>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-keymanager</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
