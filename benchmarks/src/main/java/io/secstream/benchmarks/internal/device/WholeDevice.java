package io.secstream.benchmarks.internal.device;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.DeviceContract.TypedField;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.EncryptedReading;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The whole library on the M3 with a meter's bundle, as run by cortex-m3/bench/envelope.c. */
final class WholeDevice {
  static final String FIRMWARE = "bench_envelope";

  private static final int READINGS = 3;
  private static final ValueType NAME = new ValueType.Textual(13);
  private static final ValueType TIME = new ValueType.Temporal(0);
  private static final DeviceContract CONTRACT =
      new DeviceContract(
          "readings",
          new Topic("secstream.billing.stream.readings", 1),
          List.of(
              new TypedField("meter", NAME),
              new TypedField("ts", TIME),
              new TypedField("value", ColumnLoad.INT32)),
          "meter",
          "ts",
          Duration.ofHours(1),
          List.of(
              new Column.Single(new KeyFamily(Scheme.DET, "meter"), "meter", NAME),
              new Column.Packed(
                  new KeyFamily(Scheme.PAILLIER, "value"),
                  List.of(Slot.presence("value"), Slot.value("value", ColumnLoad.INT32)),
                  ColumnLoad.MAX_TERMS),
              new Column.Single(new KeyFamily(Scheme.RANDOM, "ts"), "ts", TIME)),
          false);

  private WholeDevice() {}

  static void measure(Programs programs, Path build, Keys keys, Samples samples) {
    DeviceBundle bundle = keys.bundle(CONTRACT);
    Findings findings = programs.runOnM3(build, FIRMWARE, bundle.toBytes().reveal());
    List<byte[]> sent = findings.sent(READINGS);
    for (int i = 0; i < READINGS; i++) {
      check(keys, bundle, i, sent.get(i));
    }
    Map<String, String> instructions = new LinkedHashMap<>();
    instructions.put("m3_envelope", "fresh");
    instructions.put("m3_envelope_precomputed", "precomputed");
    instructions.put("m3_envelope_longest_slice", "slice");
    instructions.put("m3_open", "start");
    instructions.forEach(
        (name, finding) ->
            samples.add(
                name + "_instructions", "instructions", Collections.max(findings.all(finding))));
    double ram = 0;
    for (String part : List.of("bundle", "arena", "output", "variables", "stack")) {
      samples.add("m3_ram_" + part + "_bytes", "bytes", findings.one(part));
      ram += findings.one(part);
    }
    samples.add("m3_ram_bytes", "bytes", ram);
    samples.add("m3_flash_bytes", "bytes", findings.one("flash"));
  }

  private static void check(Keys keys, DeviceBundle bundle, int index, byte[] envelope) {
    EncryptedReading sent = JavaClient.parse(envelope);
    List<Value> reading =
        List.of(
            new Value.Text(bundle.name()),
            new Value.Time(index),
            Value.of((long) Integer.MIN_VALUE + index));
    if (!bundle.tagKey(CONTRACT.stream()).verifies(envelope)
        || !IntStream.range(0, CONTRACT.columns().size())
            .allMatch(place -> keys.opens(CONTRACT, sent, place, reading))) {
      throw new RunFailedException("envelope " + index + " of the M3 does not open to its reading");
    }
  }
}
