package io.secstream.runtime.internal.storm;

import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.net.URL;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.jspecify.annotations.Nullable;

/** One tier's stages as a Storm topology, ready to submit. The tiers meet only at Kafka topics. */
public record TierTopology(String name, Config config, StormTopology topology) {
  /** What the tier scheduler reads. */
  private static final String TIER_KEY = "secstream.tier";

  private static final int BATCHES_IN_FLIGHT = 8;

  /** Storm's 1,000 before an idle bolt sleeps keep the acker spinning between any two batches. */
  private static final int SHORT_WAITS = 2;

  private static final int RESTORE_TIMEOUT_SECONDS = 120;

  /** A spout and a bolt for each stage, with a task for each partition. */
  public static TierTopology of(
      Plan plan,
      Tier tier,
      StageFactory factory,
      KafkaAccess kafka,
      @Nullable URL appJar,
      boolean withClock) {
    TopologyBuilder builder = new TopologyBuilder();
    if (withClock) {
      builder.setSpout("clock", new ClockSpout(kafka, PlanJson.write(plan)));
    }
    for (Stage stage : plan.stagesIn(tier)) {
      String spout = stage.name() + "-input";
      int tasks = stage.input().partitions();
      builder.setSpout(
          spout, new StageSpout(kafka, factory, plan.app(), stage, stage.name()), tasks);
      builder
          .setBolt(stage.name(), new StageBolt(kafka, factory, stage.name(), appJar), tasks)
          .directGrouping(spout);
    }
    Config config = new Config();
    config.put(TIER_KEY, tier.label());
    config.setNumWorkers(1);
    config.setMaxSpoutPending(BATCHES_IN_FLIGHT);
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, SHORT_WAITS);
    config.setMessageTimeoutSecs(RESTORE_TIMEOUT_SECONDS);
    config.setFallBackOnJavaSerialization(false);
    return new TierTopology(nameOf(plan.app(), tier), config, builder.createTopology());
  }

  public static String nameOf(String app, Tier tier) {
    return app + "-" + tier.label();
  }
}
