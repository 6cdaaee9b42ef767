package io.secstream.cli.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Queries that change while they run, on real Kafka, Storm and Redis. */
@Timeout(180)
class LiveQueryTest {
  private static final String READINGS =
      """
      streams:
        readings:
          device: meter
          time: ts
          lateness: 0s
          corrections: 1h
          fields:
            meter: {type: string, sensitivity: low}
            ts:    {type: timestamp}
            kw:    {type: int, min: -100, max: 100}
      """;

  @TempDir static Path clusterDirectory;
  private static EmbeddedCluster cluster;

  @TempDir Path directory;

  @BeforeAll
  static void startCluster() {
    cluster = EmbeddedCluster.start(clusterDirectory.resolve("cluster"));
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @Test
  void eachEmitModeGivesItsRevisionsAndACorrectionRevisesThemAll() throws IOException {
    String yaml =
        READINGS
            + """
            name: emitting
            queries:
              closed: &sum SELECT SUM(kw) FROM readings GROUP BY FLOOR(ts TO HOUR)
              changed: {sql: *sum, emit: on-change}
              ticking: {sql: *sum, emit: every 10m}
              large: SELECT SUM(kw) FROM readings GROUP BY FLOOR(ts TO HOUR) HAVING SUM(kw) > 5
            """;
    try (LiveApp app = new LiveApp(yaml, cluster, directory, null)) {
      app.watermark("10:00");
      app.send("a", "10:01", 1);
      app.await("changed", "#0 1");
      app.send("b", "10:02", 2);
      app.await("changed", "#1 3");
      app.watermark("10:10");
      app.await("ticking", "#0 3");
      app.send("a", "10:55", 4);
      app.await("changed", "#2 7");
      app.watermark("11:00");
      app.await("large", "#0 7");

      app.send("b", "10:30", -5);
      app.await("closed", "#1 2");
      app.watermark("12:00");
      app.send("b", "10:31", 50);

      assertThat(app.end().getLate()).isEqualTo(1);
      assertThat(app.revisions("closed")).containsExactly("#0 7", "#1 2");
      assertThat(app.revisions("changed")).containsExactly("#0 1", "#1 3", "#2 7", "#3 2");
      assertThat(app.revisions("ticking")).containsExactly("#0 3", "#1 7", "#2 2");
      assertThat(app.revisions("large"))
          .as("a row that no longer holds is withdrawn")
          .containsExactly("#0 7", "#1");
    }
  }

  @Test
  void aTableInRedisIsUpdatedWhileTheAppRunsAndOutlivesRedis() throws Exception {
    String yaml =
        READINGS
            + """
            name: priced
            tables:
              tariffs:
                fields:
                  meter: {type: string, sensitivity: low, unique: true}
                  plan:  {type: string, sensitivity: low}
                  price: {type: int, min: 0, max: 100}
            queries:
              bill: |
                SELECT plan, SUM(kw * price) FROM readings JOIN tariffs USING (meter)
                GROUP BY FLOOR(ts TO HOUR), plan
            """;
    try (RedisServer redis = new RedisServer(directory.resolve("redis"));
        LiveApp app = new LiveApp(yaml, cluster, directory, redis.address())) {
      app.publish(
          "tariffs",
          "00:00",
          List.of(List.of("bakery", "daytime", 10), List.of("school", "daytime", 20)));
      app.send("bakery", "10:01", 1);
      app.send("school", "10:02", 2);
      app.send("unknown", "10:03", 4);
      app.watermark("11:00");
      app.await("bill", "#0 daytime 50");
      assertThat(redis.contents())
          .anyMatch(entry -> entry.startsWith("secstream:priced:tariffs:"))
          .hasSize(4)
          .noneMatch(entry -> entry.contains("bakery") || entry.contains("daytime"));

      redis.close();
      app.publish(
          "tariffs",
          "11:00",
          List.of(List.of("bakery", "evening", 7), List.of("unknown", "evening", 1)));
      app.send("bakery", "11:01", 3);
      app.send("school", "11:02", 5);
      app.send("unknown", "11:03", 8);
      app.send("school", "10:59", 1);
      Thread.sleep(1500);
      redis.start();
      redis.limitMemory(1);
      Thread.sleep(1500);
      redis.limitMemory(0);

      assertThat(app.end().getLate()).isZero();
      assertThat(app.revisions("bill"))
          .containsExactly("#0 daytime 50", "#1 daytime 70", "#0 evening 29");
    }
  }
}
