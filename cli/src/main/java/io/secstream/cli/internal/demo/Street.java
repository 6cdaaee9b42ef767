package io.secstream.cli.internal.demo;

import io.secstream.cli.internal.run.Site;
import io.secstream.device.DeviceClient;
import io.secstream.device.DeviceOptions;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.TokenRequest;
import io.secstream.topologies.internal.smartmeter.MeterReading;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.commons.io.IOUtils;

/**
 * Enrolled meters that each send a reading a second, and follow the key manager as real ones do.
 */
final class Street implements AutoCloseable {
  static final String STREAM = "readings";

  private static final long SEED = 2025;
  private static final Duration TOKEN_LIFETIME = Duration.ofHours(1);

  /**
   * One that is {@code asleep} fetches its first keys and no more, so a rotation leaves it behind.
   */
  record Home(String name, String group, boolean asleep) {}

  private final Map<String, DeviceClient> awake = new LinkedHashMap<>();
  private final SplittableRandom random = new SplittableRandom(SEED);

  Street(List<Home> homes, Site site, String app, Path folder) throws IOException {
    TokenRequest.Builder request =
        TokenRequest.newBuilder()
            .setRole(Role.DEVICE)
            .setApp(app)
            .setLifetimeMillis(TOKEN_LIFETIME.toMillis());
    homes.forEach(
        home -> request.addEnrolleesBuilder().setName(home.name()).setGroup(home.group()));
    List<String> tokens = site.keys().call(Route.TOKENS, request.build()).getTokensList();
    DeviceOptions options =
        DeviceOptions.defaults().withBufferInMemory().withoutBackgroundPrecomputation();
    for (int i = 0; i < homes.size(); i++) {
      Path own = folder.resolve("device-" + i);
      DeviceClient.enrol(tokens.get(i), own);
      DeviceClient client = DeviceClient.open(own, site.kafka().settings(), options);
      if (homes.get(i).asleep()) {
        client.close();
      } else {
        awake.put(homes.get(i).name(), client);
      }
    }
  }

  /** Has each meter that is not revoked send its reading of this second. */
  List<MeterReading> send(Instant second) throws IOException {
    List<MeterReading> sent = new ArrayList<>();
    for (Map.Entry<String, DeviceClient> meter : awake.entrySet()) {
      MeterReading reading = new MeterReading(meter.getKey(), second, load(meter.getKey(), second));
      try {
        meter
            .getValue()
            .publish(STREAM, Map.of("meter", reading.meter(), "ts", second, "kw", reading.kw()));
        sent.add(reading);
      } catch (IllegalStateException revoked) {
        // It has heard that the operator revoked it.
      }
    }
    return sent;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(
        awake.values().stream().map(client -> (Closeable) client::close).toArray(Closeable[]::new));
  }

  /** A slow swell that all share, one of the home's own, and noise. */
  private BigDecimal load(String home, Instant second) {
    double time = (double) second.getEpochSecond();
    SplittableRandom habits = new SplittableRandom(home.hashCode());
    double watts =
        habits.nextInt(700, 2200)
            + 300 * Math.sin(time / 9)
            + 250 * Math.sin(time / habits.nextInt(4, 14) + habits.nextInt(6));
    return BigDecimal.valueOf(Math.round(watts) + random.nextInt(60), 3);
  }
}
