<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.secstream</groupId>
    <artifactId>secstream-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>secstream-api</artifactId>
  <description>What a stream developer imports.</description>

  <dependencies>
    <dependency>
      <groupId>io.secstream</groupId>
      <artifactId>secstream-protocol</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <bannedDependencies>
                      <message>Every app gets what the API needs: keep out Calcite, Storm, Kafka and all else.</message>
                      <excludes>
                        <exclude>*</exclude>
                      </excludes>
                      <includes>
                        <include>*:*:*:*:test</include>
                        <include>io.secstream:secstream-protocol</include>
                        <include>io.secstream:secstream-crypto</include>
                        <include>com.fasterxml.jackson.*</include>
                        <include>com.google.code.findbugs:jsr305</include>
                        <include>com.google.code.gson:gson</include>
                        <include>com.google.crypto.tink:tink</include>
                        <include>com.google.errorprone:error_prone_annotations</include>
                        <include>com.google.protobuf:protobuf-java</include>
                        <include>net.java.dev.jna:jna</include>
                        <include>org.bouncycastle:bcprov-jdk18on</include>
                        <include>org.jspecify:jspecify</include>
                        <include>org.slf4j:slf4j-api</include>
                      </includes>
                    </bannedDependencies>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
