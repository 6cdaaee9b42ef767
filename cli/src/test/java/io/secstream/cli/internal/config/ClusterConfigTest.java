package io.secstream.cli.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.history.HistoryAddress;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ClusterConfigTest {
  @TempDir Path directory;

  @Test
  void everySectionIsReadWithVariablesAndPathsResolved() throws IOException {
    ClusterConfig config =
        read(
            """
            kafka:
              bootstrap.servers: [a:9092, b:9092]
              ssl.key.password: ${env:PASSWORD}
              linger.ms: 007
            storm: {nimbus.seeds: 'n1, n2', nimbus.thrift.port: 6627, topology.debug: TRUE, x: '1'}
            redis:
              cloud: redis://:${env:PASSWORD}@r:6379
            keys: {store: ../store, master_key_file: /etc/master}
            """);

    assertThat(config.kafka().settings())
        .isEqualTo(
            Map.of(
                "bootstrap.servers",
                "a:9092,b:9092",
                "ssl.key.password",
                "hunter$2",
                "linger.ms",
                "007"));
    assertThat(config.storm())
        .isEqualTo(
            Map.of(
                "nimbus.seeds",
                List.of("n1", "n2"),
                "nimbus.thrift.port",
                6627,
                "topology.debug",
                true,
                "x",
                "1"));
    assertThat(config.cloudRedis()).hasToString("redis://:hunter$2@r:6379");
    assertThat(config.trustedRedis()).isNull();
    assertThat(config.keys())
        .isEqualTo(
            new KeySettings(
                URI.create("https://127.0.0.1:7443"),
                "127.0.0.1",
                directory.resolveSibling("store"),
                directory.resolve("keys/operator"),
                directory.resolve("keys/trusted"),
                Path.of("/etc/master")));
    assertThat(config.toString()).doesNotContain("hunter");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          kafak: {a: hunter}                    | :1:1: unknown key 'kafak'; did you mean 'kafka'?
          keys: {stor: hunter}                  | :1:8: unknown key 'stor'; did you mean 'store'?
          kafka: {password:hunter}              | with a space after the colon
          kafka: {password: *hunter}            | not valid YAML
          kafka: {a: hunter, a: hunter}         | kafka.a is given twice
          kafka: hunter                         | kafka must be a map
          kafka: {a: 'hunter${env:UNSET}'}      | needs the environment variable UNSET
          redis: {cloud: 'redis://:hunter^@r'}  | redis.cloud must be written as redis://
          keys: {url: 'http://hunter:1'}        | https://HOST:PORT
          storm: {nimbus.thrift.port: hunter}   | must be a port
          storm: {a: &hunter [*hunter]}         | nests more than
          kafka: {group.id: hunter}             | kafka.group.id is set by SecStream
          kafka: {acks: 1}                      | would let Kafka lose or double records
          storm: {topology.workers: 4}          | give --workers
          kafka: {a: '${env:PASSWORD:-hunter}'} | not written as ${env:NAME}
          keys: {master_key_file: null}         | has no value
          redis: {cloud: 'redis://hunter@r:1'}  | must be written as redis://
          redis: {cloud: 'redis://r:1/hunter'}  | must be written as redis://
          redis: {cloud: 'redis://r:65536'}     | must be written as redis://
          history: {url: 'http://hunter:1'}     | http://127.0.0.1:PORT on this machine
          history: {url: 'https://u:hunter@h:1'} | must be written as https://HOST:PORT
          history: {url: 'https://h:1/hunter'}  | must be written as https://HOST:PORT
          history: {database: 'postgres://u:hunter@h/d'} | jdbc:postgresql://HOST:PORT/NAME
          history: {database: 'host=h password=hunter'}  | jdbc:postgresql://HOST:PORT/NAME
          history: {database: 'jdbc:mysql:hunter'}       | the path of a SQLite file
          history: {certificate: hunter}        | add history.key
          history: {key: hunter}                | add history.certificate
          """)
  void aMistakeIsNamedWithoutQuotingAValue(String yaml, String message) {
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter")
        .hasNoCause();
  }

  @Test
  void aServiceThatIsNotNamedIsRefusedOnlyWhenItIsNeeded() throws IOException {
    ClusterConfig config = read("# nothing yet");

    assertThat(config.keys().store()).isEqualTo(directory.resolve("keys/store"));
    assertThatThrownBy(config::kafka).hasMessageContaining("bootstrap.servers");
    assertThatThrownBy(config::storm).hasMessageContaining("nimbus.seeds");
  }

  @Test
  void theCloudsRedisGetsNoResultsUnderAnotherName() throws IOException {
    String yaml = "redis: {cloud: 'redis://localhost:1', trusted: 'redis://127.0.0.1:%d/2'}";

    assertThatThrownBy(read(yaml.replace("%d", "1"))::resultsRedis)
        .hasMessageContaining("the cloud's Redis");
    assertThat(read(yaml.replace("%d", "2")).resultsRedis()).hasPort(2);
  }

  @Test
  void historyIsOnLoopbackAndBesideTheFileUnlessItIsPutElsewhere() throws IOException {
    HistorySettings usual = read("keys: {trusted: /etc/trusted}").history();
    assertThat(usual.address())
        .isEqualTo(new HistoryAddress(URI.create("http://127.0.0.1:7444"), null));
    assertThat(usual.signers()).isEqualTo(Path.of("/etc/trusted/signers.pem"));
    assertThat(usual.database()).hasToString(directory.resolve("history/history.db").toString());

    HistorySettings remote =
        read("""
        history:
          url: https://h:443
          authority: ca.pem
          database: jdbc:postgresql://db/history?password=${env:PASSWORD}
        """)
            .history();
    assertThat(remote.address())
        .isEqualTo(new HistoryAddress(URI.create("https://h:443"), directory.resolve("ca.pem")));
    assertThat(remote.toString()).contains("PostgreSQL").doesNotContain("hunter");
  }

  @Test
  void aPlainPathIsASqliteFileWhateverItsName() throws IOException {
    read("history: {database: 'new folder/a?b%20.db'}").history().database().open().close();
    assertThat(directory.resolve("new folder/a?b%20.db")).isNotEmptyFile();
  }

  @Test
  void aNamedFileMustExist() {
    ConfigOption option =
        CommandLine.populateCommand(new ConfigOption(), "--config", directory + "/none.yaml");

    assertThatThrownBy(option::load).hasMessageContaining("none.yaml: No such file");
  }

  private ClusterConfig read(String yaml) throws IOException {
    Path file = Files.writeString(directory.resolve("cluster.yaml"), yaml);
    return ClusterConfig.read(file, Map.of("PASSWORD", "hunter$2")::get);
  }
}
