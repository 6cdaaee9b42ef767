package io.secstream.cli.internal.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.scheduler.TierScheduler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.ProcessSimulator;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class EmbeddedClusterTest {
  @TempDir Path directory;

  @Test
  void tiersMeetAtKafkaAndOutliveAnOverlappingCluster() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(directory.resolve("first run"))) {
      Topic readings = Topic.create(cluster.kafka(), "readings");
      Topic partials = Topic.create(cluster.kafka(), "partials");
      Topic results = Topic.create(cluster.kafka(), "results");
      cluster.storm().submit("sum", inTier("cloud"), relay(readings, partials));
      cluster.storm().submit("finish", inTier("trusted"), relay(partials, results));

      assertThat(cluster.storm().placement("sum"))
          .isEqualTo(Map.of("relay", "cloud", "__acker", "cloud"));
      assertThat(cluster.storm().placement("finish"))
          .isEqualTo(Map.of("relay", "trusted", "__acker", "trusted"));

      try (EmbeddedCluster other = EmbeddedCluster.start(directory.resolve("second run"))) {
        Topic from = Topic.create(other.kafka(), "readings");
        Topic to = Topic.create(other.kafka(), "results");
        other.storm().submit("sum", inTier("trusted"), relay(from, to));
        from.commit("other");
        assertThat(to.read(1)).containsExactly("other > trusted");
      }

      readings.commit("7");
      assertThat(results.read(1)).containsExactly("7 > cloud > trusted");
    }
  }

  @Test
  void refusedTopologySaysWhyAndKillFreesItsName() {
    var nowhere = new Topic("", "unused");
    try (EmbeddedStorm storm = EmbeddedStorm.start(directory)) {
      storm.submit("sum", inTier("trustd"), relay(nowhere, nowhere));
      assertThatThrownBy(() -> storm.placement("sum"))
          .isInstanceOf(ClusterException.class)
          .hasMessageContaining("'trustd'; use cloud or trusted");

      assertThat(storm.state("sum").orElseThrow().scheduling()).startsWith("Refused");

      storm.kill("sum");
      assertThat(storm.state("sum")).isEmpty();
      storm.submit("sum", inTier("fog"), relay(nowhere, nowhere));
      assertThatThrownBy(() -> storm.placement("sum")).hasMessageContaining("'fog'");
    }
  }

  /** Storm would exit the JVM if a slot lost its work in mid-download. */
  @Test
  void closingWhileWorkersStartLeavesNoneRunning() {
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout(), 2);
    try (EmbeddedStorm storm = EmbeddedStorm.start(directory)) {
      storm.submit("foreign", new Config(), builder.createTopology());
      assertThat(storm.placement("foreign")).containsEntry("words", "cloud");
    }

    assertThat(ProcessSimulator.getAllProcessHandles()).isEmpty();
  }

  @Test
  void stormIsStoppedWhenKafkaCannotStart() throws Exception {
    Files.createFile(directory.resolve("kafka"));

    assertThatThrownBy(() -> EmbeddedCluster.start(directory))
        .isInstanceOf(ClusterException.class)
        .hasMessageContaining("cannot start Kafka in " + directory);

    assertThat(directory.resolve("storm/nimbus")).isNotEmptyDirectory();
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .doesNotContain("HBTimer", "nimbus:cleanupTimer");
  }

  private static Config inTier(String tier) {
    var config = new Config();
    config.put(TierScheduler.TIER_KEY, tier);
    return config;
  }

  private static StormTopology relay(Topic from, Topic to) {
    var builder = new TopologyBuilder();
    builder.setSpout("relay", new Relay(from, to));
    return builder.createTopology();
  }

  /** Passes one value on, adding the tier of the supervisor that runs it. */
  private static final class Relay extends BaseRichSpout {
    private final Topic from;
    private final Topic to;

    Relay(Topic from, Topic to) {
      this.from = from;
      this.to = to;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      var meta = (Map<?, ?>) conf.get(DaemonConfig.SUPERVISOR_SCHEDULER_META);
      to.commit(from.read(1).get(0) + " > " + meta.get(TierScheduler.TIER_KEY));
    }

    @Override
    public void nextTuple() {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
