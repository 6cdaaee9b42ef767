package io.secstream.runtime.internal.storm.cloud;

import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.runtime.internal.cloud.CloudStage;
import io.secstream.runtime.internal.kafka.AppTopics;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TableTopic;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.storm.StageFactory;
import io.secstream.runtime.internal.storm.TierTopology;
import io.secstream.runtime.internal.table.RedisTableStore;
import io.secstream.runtime.internal.table.TableStore;
import java.net.URI;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/**
 * Sets the cloud's stages up from its copy of the plan, the keys topic and the tables topic.
 *
 * @param redis where tables are kept for joins; if null, in each task's memory
 */
public record CloudTopology(String planJson, @Nullable URI redis) implements StageFactory {
  /**
   * {@code appJar} holds the app's vertices, unless workers have them on their class path. An app
   * that takes only files needs no clock.
   */
  public static TierTopology of(
      Plan plan, KafkaAccess kafka, @Nullable URI redis, @Nullable URL appJar, boolean withClock) {
    Plan visible = plan.forCloud();
    return TierTopology.of(
        visible,
        Tier.CLOUD,
        new CloudTopology(PlanJson.write(visible), redis),
        kafka,
        appJar,
        withClock);
  }

  @Override
  public StageDefinition open(String stage, KafkaAccess kafka, ClassLoader classes) {
    Plan plan = PlanJson.read(planJson);
    return new CloudStage(
        plan,
        plan.stage(stage),
        new AppTopics(kafka, plan)::publicKeys,
        new AppTopics(kafka, plan)::ingressKey,
        new TableTopic(kafka, plan),
        () -> redis == null ? TableStore.inMemory() : new RedisTableStore(redis, plan.app()),
        classes);
  }
}
