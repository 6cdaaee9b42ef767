package io.secstream.runtime.internal.storm.trusted;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TableTopic;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.storm.StageFactory;
import io.secstream.runtime.internal.storm.TierTopology;
import io.secstream.runtime.internal.trusted.KeyFeed;
import io.secstream.runtime.internal.trusted.TrustedStage;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Sets the trusted stages up from the key manager, so that neither the whole plan nor any key
 * passes through Nimbus.
 *
 * @param identity the folder of the certificate that only trusted hosts have
 * @param planDigest binds the plan to whatever signs the topology
 */
public record TrustedTopology(String app, String planDigest, URI keyManager, String identity)
    implements StageFactory {
  /** {@code appJar} holds the app's vertices, unless workers have them on their class path. */
  public static TierTopology of(
      Plan plan, URI keyManager, Path identity, KafkaAccess kafka, @Nullable URL appJar) {
    TrustedTopology factory =
        new TrustedTopology(
            plan.app(), digestOf(plan), keyManager, identity.toAbsolutePath().toString());
    return TierTopology.of(plan, Tier.TRUSTED, factory, kafka, appJar, /* withClock= */ false);
  }

  @Override
  public StageDefinition open(String stage, KafkaAccess kafka, ClassLoader classes) {
    KeyFeed keys = new KeyFeed(new IdentityFolder(Path.of(identity)), keyManager, app);
    Plan plan = PlanJson.read(keys.planJson());
    if (!digestOf(plan).equals(planDigest)) {
      throw new StageException(
          "the key manager has another plan for app "
              + app
              + " than was submitted; stop the app, and submit it again");
    }
    return new TrustedStage(plan, plan.stage(stage), keys, new TableTopic(kafka, plan), classes);
  }

  @Override
  public KafkaAccess kafka(KafkaAccess submitted) {
    return submitted.orThoseIn(Path.of(identity));
  }

  /** Of the cloud's copy alone: from a digest of the whole, Nimbus could guess a secret literal. */
  private static String digestOf(Plan plan) {
    return HexFormat.of()
        .formatHex(Tls.sha256(PlanJson.write(plan.forCloud()).getBytes(UTF_8)).toByteArray());
  }
}
