package io.secstream.cli.internal.run;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.cluster.RemoteStorm;
import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.config.KeySettings;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.embedded.StormEngine;
import io.secstream.cli.internal.keys.LocalKeyManager;
import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.keymanager.internal.service.ConsolePages;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.Blob;
import io.secstream.protocol.internal.wire.StatusRequest;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.storm.TierTopology;
import io.secstream.runtime.internal.storm.cloud.CloudTopology;
import io.secstream.runtime.internal.storm.trusted.TrustedTopology;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where apps are deployed: a Kafka, a Storm and a key manager, and perhaps a Redis. */
public final class Site implements AutoCloseable {
  private final KafkaAccess kafka;
  private final Supplier<StormEngine> storm;
  private final @Nullable URI redis;
  private final URI keysUrl;
  private final Path trustedIdentity;
  private final KeyClient keys;
  private final Deque<Runnable> cleanUps = new ConcurrentLinkedDeque<>();

  /** One whose servers someone else stops. */
  public Site(
      KafkaAccess kafka,
      Supplier<StormEngine> storm,
      @Nullable URI redis,
      URI keysUrl,
      IdentityFolder operator,
      IdentityFolder trusted) {
    this.kafka = kafka;
    this.storm = storm;
    this.redis = redis;
    this.keysUrl = keysUrl;
    this.trustedIdentity = trusted.path();
    this.keys = new KeyClient(operator, keysUrl);
  }

  /** Starts a key manager beside an embedded cluster, with its files in {@code trusted/keys}. */
  public static Site embedded(EmbeddedCluster cluster, Path trusted, @Nullable URI redis) {
    return embedded(cluster, trusted, redis, ConsolePages.NONE);
  }

  /** The same, with a console for its key manager to serve. */
  public static Site embedded(
      EmbeddedCluster cluster, Path trusted, @Nullable URI redis, ConsolePages console) {
    KafkaAccess kafka = KafkaAccess.at(cluster.kafka().bootstrapServers());
    LocalKeyManager keyManager =
        new LocalKeyManager(
            trusted.resolve("keys"), kafka, KeyServer.Settings.onLoopback(0), console);
    Site site =
        new Site(
            kafka,
            cluster::storm,
            redis,
            keyManager.url(),
            keyManager.operator(),
            keyManager.trusted());
    site.cleanUps.add(keyManager::close);
    return site;
  }

  /** The cluster that a configuration names. Its Storm is not looked for until it is needed. */
  public static Site standing(ClusterConfig config) {
    KeySettings keys = config.keys();
    AtomicReference<RemoteStorm> storm = new AtomicReference<>();
    Site site =
        new Site(
            config.kafka(),
            () -> storm.updateAndGet(known -> known == null ? new RemoteStorm(config) : known),
            config.cloudRedis(),
            keys.url(),
            new IdentityFolder(keys.operator()),
            new IdentityFolder(keys.trusted()));
    site.cleanUps.add(() -> Optional.ofNullable(storm.get()).ifPresent(RemoteStorm::close));
    return site;
  }

  public KafkaAccess kafka() {
    return kafka;
  }

  public StormEngine storm() {
    return storm.get();
  }

  /** Throws unless Nimbus answers, and runs the tier scheduler. */
  public void requireStorm() {
    if (storm() instanceof RemoteStorm remote) {
      remote.requireReady();
    }
  }

  /** The key manager, as an operator calls it. */
  public KeyClient keys() {
    return keys;
  }

  public KeyStatus keyStatus() {
    return KeyStatus.parse(keys.call(Route.STATUS, StatusRequest.getDefaultInstance()).getJson());
  }

  /** The cloud's topology, then the trusted one, with the engine made ready to take them. */
  List<TierTopology> topologies(LoadedApp app, boolean withClock) {
    URL jar = app.jar();
    if (storm() instanceof RemoteStorm remote) {
      remote.withAppJar(jar).withSigner(this::sign);
      jar = null;
    }
    return List.of(
        CloudTopology.of(app.plan(), kafka, redis, jar, withClock),
        TrustedTopology.of(app.plan(), keysUrl, trustedIdentity, kafka, jar));
  }

  @Override
  public void close() {
    for (Runnable step; (step = cleanUps.poll()) != null; ) {
      step.run();
    }
  }

  private byte[] sign(byte[] manifest) {
    return keys.call(Route.SIGN, Blob.newBuilder().setData(ByteString.copyFrom(manifest)).build())
        .getData()
        .toByteArray();
  }
}
