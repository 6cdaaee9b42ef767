package io.secstream.cli.internal.recovery;

import static io.secstream.cli.internal.recovery.RunningApp.MINUTES_PER_HOUR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.device.internal.Outgoing;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.storm.TierTopology;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Exact results through failures, on real Kafka and Storm. */
@Timeout(180)
class RecoveryTest {
  private static final int CLOUD = 0;
  private static final int TRUSTED = 1;

  @TempDir static Path directory;
  private static EmbeddedCluster cluster;

  @BeforeAll
  static void startCluster() {
    cluster = EmbeddedCluster.start(directory.resolve("cluster"));
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @Test
  void restartedTiersFinishTheirOpenWindowsAndStillKnowRepeats() {
    try (RunningApp app = newApp("restarts")) {
      app.deployment.start();
      long repeats = 0;
      for (int tier : List.of(CLOUD, TRUSTED, CLOUD)) {
        app.play(MINUTES_PER_HOUR);
        List<Outgoing> ofOpenHour = app.play(5);
        app.awaitClosedHours();
        app.play(5);
        TierTopology topology = app.deployment.topologies().get(tier);
        cluster.storm().kill(topology.name());
        app.send(ofOpenHour);
        repeats += ofOpenHour.size();
        submit(topology, topology.name());
      }
      assertThat(app.endAndCheck().getDuplicates()).isEqualTo(repeats);
    }
  }

  @Test
  void twoWorkersThatBothThinkTheyOwnAPartitionCountNothingTwice() {
    try (RunningApp app = newApp("twins")) {
      app.deployment.start();
      List<TierTopology> tiers = app.deployment.topologies();
      tiers.forEach(tier -> submit(tier, tier.name() + "-twin"));
      tiers.forEach(
          tier -> assertThat(cluster.storm().placement(tier.name() + "-twin")).isNotEmpty());
      for (int round = 0; round < 4; round++) {
        app.play(MINUTES_PER_HOUR + 7);
        app.awaitClosedHours();
      }
      tiers.forEach(tier -> cluster.storm().kill(tier.name() + "-twin"));
      assertThat(app.endAndCheck().getDuplicates()).isZero();
    }
  }

  @Test
  void offsetsThatKafkaHasForgottenCostOnlyTime() throws Exception {
    try (RunningApp app = newApp("forgotten");
        Admin admin = app.deployment.kafka().newAdmin()) {
      app.deployment.start();
      app.play(MINUTES_PER_HOUR + 20);
      app.awaitClosedHours();
      app.deployment.stop();
      List<String> groups =
          List.of("secstream.forgotten.cloud-readings", "secstream.forgotten.trusted");
      admin.deleteConsumerGroups(groups).all().get();

      app.deployment.start();
      app.play(20);
      assertThat(app.endAndCheck().getDuplicates()).isZero();
    }
  }

  @Test
  void readingsDeletedBeforeTheyWereReadStopTheAppInsteadOfShrinkingASum() throws Exception {
    try (RunningApp app = newApp("retention");
        Admin admin = app.deployment.kafka().newAdmin()) {
      int partition = app.play(20).get(0).partition();
      TopicPartition lost = new TopicPartition(app.inputTopic(), partition);
      admin.deleteRecords(Map.of(lost, RecordsToDelete.beforeOffset(3))).all().get();

      app.deployment.start();
      assertThatThrownBy(app::endAndCheck)
          .isInstanceOf(StageException.class)
          .hasMessageContaining("deleted offsets 0 to 2 of " + app.inputTopic())
          .hasMessageContaining("retention");
    }
  }

  private static RunningApp newApp(String name) {
    return new RunningApp(name, cluster, directory.resolve(name));
  }

  private static void submit(TierTopology tier, String name) {
    cluster.storm().submit(name, tier.config(), tier.topology());
  }
}
