package io.secstream.cli.internal.run;

import io.secstream.cli.internal.intake.Reading;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.KafkaTransport;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.runtime.internal.kafka.AppWriter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;

/**
 * Plays readings, which must be in order of time, through simulated devices into Kafka. A watermark
 * goes out whenever a new pane begins, so timers fire just where they would for punctual devices.
 */
public final class Player {
  private static final int CHUNK_READINGS = 256;
  private static final int THREADS = Runtime.getRuntime().availableProcessors();

  /** Readings that are encrypted together, and the marks that go before some of them. */
  private record Chunk(List<Draft> drafts, Map<Integer, List<Outgoing>> marksBefore) {
    Chunk() {
      this(new ArrayList<>(), new HashMap<>());
    }

    List<Outgoing> encrypt() {
      List<Outgoing> readings = Draft.encrypt(drafts);
      List<Outgoing> records = new ArrayList<>();
      for (int i = 0; i < readings.size(); i++) {
        records.addAll(marksBefore.getOrDefault(i, List.of()));
        records.add(readings.get(i));
      }
      records.addAll(marksBefore.getOrDefault(readings.size(), List.of()));
      return records;
    }
  }

  private final Deployment deployment;
  private final IngressKey ingressKey;
  private final Rotation rotation;
  private final List<DeviceContract> marked;
  private final PlayedDevices devices;
  private final Map<String, Long> watermarks = new HashMap<>();
  private long taken;
  private long withheld;

  /** One that moves the watermarks of all streams, and rotates nothing. */
  public Player(Deployment deployment) {
    this(deployment, Rotation.NONE, streamsOf(deployment.plan()));
  }

  /** It sends watermarks to the {@code marked} streams alone. */
  public Player(Deployment deployment, Rotation rotation, List<DeviceContract> marked) {
    this.deployment = deployment;
    this.ingressKey = deployment.ingressKey();
    this.rotation = rotation;
    this.marked = marked;
    this.devices = new PlayedDevices(deployment, rotation);
  }

  static List<DeviceContract> streamsOf(Plan plan) {
    return plan.deviceSources().stream().map(Source::contract).toList();
  }

  /** Returns when Kafka has all the readings. Tells now and then how many are sent. */
  public void play(Iterator<Reading> readings, LongConsumer sent) {
    ExecutorService encryptors = Executors.newFixedThreadPool(THREADS);
    try (KafkaTransport transport = new KafkaTransport(deployment.kafka().settings())) {
      long every = rotation.everyReadings();
      for (long turn = 0; readings.hasNext(); turn++) {
        long until = every == 0 ? Long.MAX_VALUE : taken + every;
        playUntil(until, readings, encryptors, transport, sent);
        if (taken == until) {
          deployment.rotate(rotation.group(turn));
          devices.followRotations();
        }
      }
    } catch (IOException e) {
      throw new RunFailedException(String.valueOf(e.getMessage()), e);
    } finally {
      encryptors.shutdownNow();
    }
  }

  /** Ends every stream, for good. */
  public void end() {
    markAll(Envelopes.end());
  }

  /** Says in every stream that all readings before this time have been sent. */
  public void advanceTo(long timeMillis) {
    markAll(Envelopes.watermark(timeMillis));
  }

  private void markAll(byte[] mark) {
    try (AppWriter writer = new AppWriter(deployment.kafka())) {
      writer.markAll(deployment.plan(), ingressKey, mark);
    }
  }

  /** How many readings were not sent, since their devices are revoked. */
  public long withheld() {
    return withheld;
  }

  public Set<String> revokedDevices() {
    return devices.revoked();
  }

  private void playUntil(
      long until,
      Iterator<Reading> readings,
      Executor encryptors,
      KafkaTransport transport,
      LongConsumer sent)
      throws IOException {
    Queue<CompletableFuture<List<Outgoing>>> underWay = new ArrayDeque<>();
    Queue<Long> counts = new ArrayDeque<>();
    while ((readings.hasNext() && taken < until) || !underWay.isEmpty()) {
      while (readings.hasNext() && taken < until && underWay.size() < 2 * THREADS) {
        Chunk chunk = nextChunk(readings, Math.min(CHUNK_READINGS, until - taken));
        if (!readings.hasNext() || taken == until) {
          chunk.drafts().addAll(devices.flush(stream -> true));
        }
        counts.add(taken);
        underWay.add(CompletableFuture.supplyAsync(chunk::encrypt, encryptors));
      }
      underWay.remove().join().forEach(transport::send);
      // Were a failed reading sent again after later marks, it would be late.
      transport.requireHealthy();
      sent.accept(counts.remove());
    }
    transport.flush();
  }

  private Chunk nextChunk(Iterator<Reading> readings, long size) {
    List<Reading> next = new ArrayList<>();
    while (readings.hasNext() && next.size() < size) {
      next.add(readings.next());
    }
    taken += next.size();
    Chunk chunk = new Chunk();
    chunk.drafts().addAll(devices.prepare(next));
    for (Reading reading : next) {
      if (devices.isRevoked(reading)) {
        withheld++;
        continue;
      }
      for (DeviceContract contract : marked) {
        long pane = contract.paneStartMillis(reading.timeMillis());
        Long last = watermarks.put(contract.stream(), pane);
        if (last == null || last < pane) {
          chunk.drafts().addAll(devices.flush(contract.stream()::equals));
          chunk
              .marksBefore()
              .computeIfAbsent(chunk.drafts().size(), absent -> new ArrayList<>())
              .addAll(
                  Outgoing.everyPartition(contract.topic(), ingressKey, Envelopes.watermark(pane)));
        }
      }
      chunk.drafts().addAll(devices.add(reading));
    }
    return chunk;
  }
}
