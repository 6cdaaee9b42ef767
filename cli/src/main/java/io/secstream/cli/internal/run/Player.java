package io.secstream.cli.internal.run;

import io.secstream.cli.internal.console.RunFailedException;
import io.secstream.cli.internal.intake.Reading;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.KafkaTransport;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;

/**
 * Plays readings, which must be in order of time, through simulated devices into Kafka. A watermark
 * goes out whenever a new pane begins, so timers fire just where they would for punctual devices.
 */
public final class Player {
  private static final int CHUNK_READINGS = 256;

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
      return records;
    }
  }

  private final List<DeviceContract> contracts;
  private final KafkaAccess kafka;
  private final Fleet fleet;
  private final Map<String, Long> watermarks = new HashMap<>();

  public Player(Deployment deployment) {
    contracts = deployment.plan().deviceSources().stream().map(Source::contract).toList();
    kafka = deployment.kafka();
    fleet = new Fleet(deployment::enrol);
  }

  /**
   * Returns when Kafka has all the readings and the end mark. Tells now and then how many are sent.
   */
  public void play(Iterator<Reading> readings, LongConsumer sent) {
    int threads = Runtime.getRuntime().availableProcessors();
    ExecutorService encryptors = Executors.newFixedThreadPool(threads);
    Queue<CompletableFuture<List<Outgoing>>> underWay = new ArrayDeque<>();
    Queue<Integer> sizes = new ArrayDeque<>();
    try (KafkaTransport transport = new KafkaTransport(kafka.settings())) {
      long count = 0;
      while (readings.hasNext() || !underWay.isEmpty()) {
        while (readings.hasNext() && underWay.size() < 2 * threads) {
          Chunk chunk = nextChunk(readings);
          sizes.add(chunk.drafts().size());
          underWay.add(CompletableFuture.supplyAsync(chunk::encrypt, encryptors));
        }
        underWay.remove().join().forEach(transport::send);
        // Were a failed reading sent again after later marks, it would be late.
        transport.requireHealthy();
        count += sizes.remove();
        sent.accept(count);
      }
      transport.flush();
      for (DeviceContract contract : contracts) {
        Outgoing.everyPartition(contract.topic(), Envelopes.end()).forEach(transport::send);
      }
      transport.flush();
    } catch (IOException e) {
      throw new RunFailedException(String.valueOf(e.getMessage()), e);
    } finally {
      encryptors.shutdownNow();
    }
  }

  private Chunk nextChunk(Iterator<Reading> readings) {
    Chunk chunk = new Chunk();
    while (readings.hasNext() && chunk.drafts().size() < CHUNK_READINGS) {
      Reading reading = readings.next();
      for (DeviceContract contract : contracts) {
        long pane = contract.paneStartMillis(reading.timeMillis());
        Long last = watermarks.put(contract.stream(), pane);
        if (last != null && last < pane) {
          chunk
              .marksBefore()
              .computeIfAbsent(chunk.drafts().size(), absent -> new ArrayList<>())
              .addAll(Outgoing.everyPartition(contract.topic(), Envelopes.watermark(pane)));
        }
      }
      chunk.drafts().add(fleet.draft(reading.contract(), reading.values()));
    }
    return chunk;
  }
}
