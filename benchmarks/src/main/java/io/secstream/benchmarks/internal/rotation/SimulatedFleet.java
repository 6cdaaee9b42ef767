package io.secstream.benchmarks.internal.rotation;

import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.BundleReply;
import io.secstream.protocol.internal.wire.BundleRequest;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.RotateRequest;
import io.secstream.protocol.internal.wire.StatusRequest;
import io.secstream.protocol.internal.wire.TokenRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Takes the devices of one group from their tokens through a rotation, and checks each answer. */
final class SimulatedFleet {
  /**
   * Those that wait for the store share one flush to disk. Many more would starve the JIT compiler.
   */
  static final int THREADS = 16;

  private static final int TOKENS_PER_CALL = 1000;
  private static final Duration TOKEN_LIFETIME = Duration.ofDays(1);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final KeyCalls calls;
  private final String app;
  private final KeyCalls.Device[] devices;

  SimulatedFleet(KeyCalls calls, String app, int size) {
    this.calls = calls;
    this.app = app;
    this.devices = new KeyCalls.Device[size];
  }

  /** Gives each device a token, a certificate and its first bundle. */
  void enrol() {
    List<String> tokens = new ArrayList<>();
    while (tokens.size() < devices.length) {
      tokens.addAll(
          tokensFor(tokens.size(), Math.min(devices.length, tokens.size() + TOKENS_PER_CALL)));
    }
    long active = activeKeySet();
    forEachDevice(
        device -> {
          devices[device] = calls.enrol(nameOf(device), tokens.get(device));
          requireBundle(device, ask(device, List.of()), active);
        });
  }

  /**
   * Each device fetches its next bundle and then gives up the old one, which is at last retired.
   */
  void rotate() {
    long old = activeKeySet();
    Report report = calls.asOperator(Route.ROTATE, RotateRequest.newBuilder().setApp(app).build());
    require(report.getFailuresCount() == 0, "the rotation failed: " + report.getFailuresList());
    long next = activeKeySet();
    require(next != old, "the rotation made no new key set");
    forEachDevice(
        device -> {
          requireBundle(device, ask(device, List.of(old)), next);
          require(
              ask(device, List.of(next)).getBundle().isEmpty(),
              "a confirmation got another bundle");
        });
    awaitRetirement();
  }

  private void awaitRetirement() {
    long start = System.nanoTime();
    List<KeyStatus.Epoch> epochs;
    do {
      require(System.nanoTime() - start < PATIENCE.toNanos(), "the old epoch was never retired");
      calls.awaitUpkeep();
      String json =
          calls.asOperator(Route.STATUS, StatusRequest.newBuilder().setApp(app).build()).getJson();
      epochs = KeyStatus.parse(json).apps().get(0).groups().get(0).epochs();
    } while (!epochs.get(0).phase().equals("retired"));
    require(epochs.get(1).devices() == devices.length, "some devices are not on the new epoch");
  }

  private List<String> tokensFor(int from, int to) {
    TokenRequest.Builder request =
        TokenRequest.newBuilder()
            .setRole(Role.DEVICE)
            .setApp(app)
            .setLifetimeMillis(TOKEN_LIFETIME.toMillis());
    IntStream.range(from, to)
        .forEach(device -> request.addEnrolleesBuilder().setName(nameOf(device)));
    return calls.asOperator(Route.TOKENS, request.build()).getTokensList();
  }

  private long activeKeySet() {
    return calls
        .asOperator(Route.APP, AppRequest.newBuilder().setApp(app).build())
        .getActiveKeySets(0);
  }

  private BundleReply ask(int device, List<Long> holding) {
    return devices[device].ask(BundleRequest.newBuilder().addAllHolding(holding).build());
  }

  private void forEachDevice(IntConsumer work) {
    AtomicInteger next = new AtomicInteger();
    Callable<Object> worker =
        Executors.callable(
            () -> {
              for (int device; (device = next.getAndIncrement()) < devices.length; ) {
                work.accept(device);
              }
            });
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Object> ended : threads.invokeAll(Collections.nCopies(THREADS, worker))) {
        ended.get();
      }
    } catch (ExecutionException e) {
      throw new RunFailedException("a simulated device failed: " + e.getCause(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RunFailedException("the benchmark was interrupted", e);
    } finally {
      threads.shutdownNow();
    }
  }

  private static void requireBundle(int device, BundleReply reply, long keySet) {
    DeviceBundle bundle = DeviceBundle.parse(SecretBytes.copyOf(reply.getBundle().toByteArray()));
    require(
        bundle.name().equals(nameOf(device)) && bundle.keys().id() == keySet,
        "a device got the wrong bundle");
  }

  private static String nameOf(int device) {
    return "device-" + device;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new RunFailedException(otherwise);
    }
  }
}
