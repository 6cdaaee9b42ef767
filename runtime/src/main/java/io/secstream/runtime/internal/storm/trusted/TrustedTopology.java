package io.secstream.runtime.internal.storm.trusted;

import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TableTopic;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.storm.StageFactory;
import io.secstream.runtime.internal.storm.TierTopology;
import io.secstream.runtime.internal.trusted.TrustedFiles;
import io.secstream.runtime.internal.trusted.TrustedStage;
import java.net.URL;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Sets the trusted stage up from files that only trusted hosts have. */
public record TrustedTopology(String directory) implements StageFactory {
  /** {@code appJar} holds the app's vertices, unless workers have them on their class path. */
  public static TierTopology of(
      Plan plan, TrustedFiles files, KafkaAccess kafka, @Nullable URL appJar) {
    String directory = files.directory().toAbsolutePath().toString();
    return TierTopology.of(plan, Tier.TRUSTED, new TrustedTopology(directory), kafka, appJar);
  }

  @Override
  public StageDefinition open(String stage, KafkaAccess kafka, ClassLoader classes) {
    TrustedFiles files = new TrustedFiles(Path.of(directory));
    Plan plan = files.readPlan();
    return new TrustedStage(
        plan, plan.stage(stage), files::readKeys, new TableTopic(kafka, plan), classes);
  }
}
