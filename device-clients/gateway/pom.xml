<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.secstream</groupId>
    <artifactId>secstream-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>secstream-gateway</artifactId>
  <description>Carries small devices' envelopes from MQTT to Kafka, and their sealed keys back.</description>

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
      <groupId>com.hivemq</groupId>
      <artifactId>hivemq-mqtt-client</artifactId>
      <version>1.4.2</version>
    </dependency>
  </dependencies>
</project>
