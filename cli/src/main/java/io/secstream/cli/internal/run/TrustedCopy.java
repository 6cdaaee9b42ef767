package io.secstream.cli.internal.run;

import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.SharedPartitions;
import io.secstream.runtime.internal.kafka.StageOffsets;
import io.secstream.runtime.internal.kafka.TableTopic;
import io.secstream.runtime.internal.stage.OutageException;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.trusted.KeyFeed;
import io.secstream.runtime.internal.trusted.TrustedStage;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * One copy of an app's trusted tier, outside Storm. It connects only to Kafka and the key manager.
 */
public final class TrustedCopy implements AutoCloseable {
  private final KafkaAccess kafka;
  private final Plan plan;
  private final SharedPartitions partitions;

  /** {@code classes} holds the app's vertices. {@code news} may be told of plaintext. */
  public TrustedCopy(ClusterConfig config, String app, ClassLoader classes, Consumer<String> news) {
    kafka = config.trustedKafka();
    KeyFeed keys;
    try {
      keys = new KeyFeed(new IdentityFolder(config.keys().trusted()), config.keys().url(), app);
    } catch (OutageException e) {
      throw e.getCause() instanceof KeyServiceException refusal ? refusal : e;
    }
    plan = PlanJson.read(keys.planJson());
    requireApart();
    requireVertices(classes);
    List<StageDefinition> stages =
        plan.stagesIn(Tier.TRUSTED).stream()
            .<StageDefinition>map(
                stage -> new TrustedStage(plan, stage, keys, new TableTopic(kafka, plan), classes))
            .toList();
    partitions = new SharedPartitions(kafka, stages, this::requireApart, news);
  }

  public SharedPartitions partitions() {
    return partitions;
  }

  /** By stage, over the partitions of all copies. */
  public Map<String, Long> lag() {
    try (StageOffsets offsets = new StageOffsets(kafka.impatient(), plan)) {
      return offsets.lags(plan.stagesIn(Tier.TRUSTED));
    }
  }

  @Override
  public void close() {
    partitions.close();
  }

  /** Storm's workers are not in the copies' group, so they and a copy would fence each other. */
  private void requireApart() {
    if (!Arrangement.of(kafka.impatient(), plan.app()).trustedApart()) {
      throw new UsageException(
          "app "
              + plan.app()
              + " has its trusted tier in Storm; stop it, and submit it with --trusted-apart");
    }
  }

  private void requireVertices(ClassLoader classes) {
    for (Stage stage : plan.stagesIn(Tier.TRUSTED)) {
      for (Operator operator : stage.operators()) {
        for (String needed : classesOf(operator)) {
          if (classes.getResource(needed.replace('.', '/') + ".class") == null) {
            throw new UsageException(
                "'%s' needs the class %s; name the app by its jar, as in my.jar:com.example.MyApp"
                    .formatted(operator.name(), needed));
          }
        }
      }
    }
  }

  private static List<String> classesOf(Operator operator) {
    if (operator instanceof Operator.RunVertex vertex) {
      return List.of(vertex.code().className());
    }
    return operator instanceof Operator.OpenRows rows && rows.combine()
        ? List.of(rows.code().className())
        : List.of();
  }
}
