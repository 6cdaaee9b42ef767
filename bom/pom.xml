<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of JUnit, Jackson and others would be forced on each user. -->
  <groupId>io.secstream</groupId>
  <artifactId>secstream-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <description>The versions of the libraries that have a public API.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.secstream</groupId>
        <artifactId>secstream-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.secstream</groupId>
        <artifactId>secstream-crypto</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.secstream</groupId>
        <artifactId>secstream-device</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.secstream</groupId>
        <artifactId>secstream-protocol</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.secstream</groupId>
        <artifactId>secstream-scheduler</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.secstream</groupId>
        <artifactId>secstream-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- It has no Java, but "mvn spotless:apply" fails in a module that does not know the name. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
