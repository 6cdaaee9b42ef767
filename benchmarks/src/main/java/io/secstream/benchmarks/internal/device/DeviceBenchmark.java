package io.secstream.benchmarks.internal.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.crypto.Backend;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;

/** What each scheme costs a device: in the Java client, in C on Linux, and in C on a Cortex-M3. */
public final class DeviceBenchmark implements Benchmark {
  private static final List<String> PORTS = List.of("openssl", "bearssl");
  private static final String COLUMN_FIRMWARE = "bench_column";
  private static final String PORT_PROBE = "bench_flash_ss_wipe";
  private static final String FRESH = "fresh";
  private static final String PRECOMPUTED = "precomputed";
  private static final List<String> HEADLINES =
      List.of("m3_paillier_precomputed_instructions", "m3_sahe_instructions", "m3_ram_bytes");

  /**
   * How much is measured.
   *
   * @param wholeDevice the schemes that the whole library is built with
   */
  record Extent(
      Set<Subject> subjects,
      Set<Subject> wholeDevice,
      int rounds,
      Duration warmUp,
      boolean shortPaillier) {}

  private final Extent extent;

  public DeviceBenchmark() {
    this(
        new Extent(
            EnumSet.allOf(Subject.class),
            EnumSet.of(Subject.PAILLIER, Subject.SIV, Subject.GCM),
            15,
            Duration.ofSeconds(1),
            false));
  }

  DeviceBenchmark(Extent extent) {
    this.extent = extent;
  }

  @Override
  public String name() {
    return "device";
  }

  @Override
  public String description() {
    return "Every scheme in the Java client, in C on Linux, and in C on an emulated Cortex-M3";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    Programs programs = new Programs();
    progress.accept("Building the C library for Linux and for the Cortex-M3");
    Path linux =
        programs.buildForLinux(
            extent.subjects(), PORTS.stream().map(port -> "bench_" + port).toList());
    Set<String> firmware = new TreeSet<>(List.of(COLUMN_FIRMWARE, PORT_PROBE));
    extent.subjects().forEach(subject -> firmware.add(subject.flashProbe()));
    Path m3 = programs.buildForM3(extent.subjects(), firmware);
    Path wholeDevice = programs.buildForM3(extent.wholeDevice(), List.of(WholeDevice.FIRMWARE));

    Keys keys = new Keys(extent.shortPaillier());
    Samples samples = new Samples();
    progress.accept("Measuring a whole device on the Cortex-M3");
    WholeDevice.measure(programs, wholeDevice, keys, samples);
    double portFlash = programs.runOnM3(m3, PORT_PROBE, new byte[0]).one("flash");
    samples.add("m3_port_flash_bytes", "bytes", portFlash);
    for (Subject subject : extent.subjects()) {
      double flash = programs.runOnM3(m3, subject.flashProbe(), new byte[0]).one("flash");
      samples.add("m3_" + subject.id() + "_flash_bytes", "bytes", flash - portFlash);
      for (boolean packed : subject.scheme().isAdditive() ? List.of(false, true) : List.of(false)) {
        ColumnLoad load = new ColumnLoad(subject, packed, keys);
        progress.accept("Measuring " + load.name());
        count(
            load,
            runColumn(load, 1, input -> programs.runOnM3(m3, COLUMN_FIRMWARE, input)),
            samples);
        for (String port : PORTS) {
          time(
              port + "_" + load.name(),
              runColumn(
                  load,
                  extent.rounds(),
                  input -> programs.runOnLinux(linux, "bench_" + port, input)),
              samples);
        }
        new JavaClient(load).measure(extent.rounds(), extent.warmUp(), samples);
      }
    }
    Map<String, Double> headlines = new LinkedHashMap<>();
    HEADLINES.forEach(name -> headlines.put(name, samples.median(name)));
    return new BenchmarkReport(method(), headlines, samples.figures());
  }

  /** The first reading warms up; if the scheme precomputes, that is of an item. */
  private static Findings runColumn(
      ColumnLoad load, int rounds, Function<byte[], Findings> program) {
    boolean precomputes = load.subject().precomputesInC();
    List<String> ways =
        new ArrayList<>(Collections.nCopies(precomputes ? rounds + 1 : 0, PRECOMPUTED));
    ways.addAll(Collections.nCopies(precomputes ? rounds : rounds + 1, FRESH));
    Findings findings = program.apply(load.describe(ways).getBytes(UTF_8));
    List<byte[]> sent = findings.sent(ways.size());
    for (int i = 0; i < sent.size(); i++) {
      load.check(i, sent.get(i));
    }
    return findings;
  }

  /** The warm costs, by the ending of their figure's name. */
  private static Map<String, List<Double>> costs(Findings findings) {
    Map<String, List<Double>> costs = new LinkedHashMap<>();
    costs.put("", findings.all(PRECOMPUTED).isEmpty() ? findings.warm(FRESH) : findings.all(FRESH));
    costs.put("_precomputed", findings.warm(PRECOMPUTED));
    costs.put("_precomputation", findings.warm("precomputation"));
    return costs;
  }

  private static void time(String name, Findings findings, Samples samples) {
    costs(findings)
        .forEach(
            (ending, all) -> all.forEach(nanos -> samples.add(name + ending, "µs", nanos / 1000)));
  }

  private static void count(ColumnLoad load, Findings findings, Samples samples) {
    String name = "m3_" + load.name();
    Map<String, List<Double>> costs = costs(findings);
    double once = findings.one("start");
    if (load.subject().precomputesInC()) {
      List<Double> items = findings.all("precomputation");
      once += items.get(0) - items.get(1);
      costs.put("_longest_slice", List.of(Collections.max(findings.all("slice"))));
    }
    costs.put("_set_up", load.subject() == Subject.FF1 ? List.of() : List.of(once));
    costs.forEach(
        (ending, all) ->
            all.forEach(
                count -> samples.add(name + ending + "_instructions", "instructions", count)));
    samples.add(name + "_ram_bytes", "bytes", findings.one("ram"));
  }

  private String method() {
    return """
        Each figure is for one column of a 32-bit value; if it is named packed, for one of %d such values; and \
        under SWP for one of %d tokens. Slots have room for 2^62 terms, or 2^20 under EC-ElGamal. A bare \
        name is an encryption with an empty pool, precomputed is one that spends a pool's item, and \
        precomputation makes that item. Java decrypts every ciphertext that was measured.
        Times are medians of %d on one thread. Those of openssl and bearssl are of the C scheme on that \
        port. Those of java are of the client's whole envelope, tag included, on the %s back end.
        The M3 is QEMU's mps2-an385 under -icount, with BearSSL and gcc -O2; it counts instructions, not \
        cycles. A scheme's set-up is once for each boot. Its flash is beyond the port's, and its RAM is \
        its state, scratch, one item, one ciphertext and the measured stack.
        m3_ram_bytes, m3_flash_bytes and m3_envelope are of the whole library, built with Paillier, AES-SIV \
        and AES-GCM, on a bundle with a column under each and a pool of one item. That RAM is the bundle, \
        the arena, the output, all variables and the measured stack.
        The three entries under ratios are counts, of which less is better.\
        """
        .formatted(
            ColumnLoad.PACKED_VALUES, ColumnLoad.TOKENS, extent.rounds(), Backend.active().id());
  }
}
