package io.secstream.cli.internal.draft;

import io.secstream.cli.internal.folder.ScratchFolder;
import io.secstream.cli.internal.intake.Sample;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An app file that was drafted from a sample.
 *
 * @param notes sentences on what was guessed, and on how the draft reads the sample
 */
public record DraftedApp(String yaml, List<String> notes) {
  /** The name of the draft's one stream. */
  public static final String STREAM = Draft.STREAM;

  private static final String FALLBACK_NAME = "my-app";

  /**
   * Reads the whole file.
   *
   * @throws io.secstream.cli.internal.intake.UnreadableInputException if it is missing or damaged
   * @throws io.secstream.cli.internal.terminal.UsageException if it has no rows or no time
   */
  public static DraftedApp from(Path file) {
    try (ScratchFolder scratch = new ScratchFolder();
        Sample sample = Sample.open(file.toString(), file, scratch.path())) {
      Draft draft = new Drafter(sample).draft(appName(file));
      String yaml = DraftYaml.of(draft);
      List<String> notes = notes(draft);
      notes.add(Rehearsal.outcome(yaml, sample, scratch.path()));
      return new DraftedApp(yaml, notes.stream().map(note -> note + ".").toList());
    }
  }

  /** Whether the path stands for a pipe, whose name says nothing and cannot be used again. */
  public static boolean isPipe(Path file) {
    return !Files.isRegularFile(file)
        || file.startsWith("/dev/stdin")
        || file.startsWith("/dev/fd");
  }

  private static String appName(Path file) {
    String stem = String.valueOf(file.getFileName()).replaceFirst("(\\.\\w{1,6}){1,2}$", "");
    String name = FieldNames.plain(stem).replace('_', '-');
    return isPipe(file) || !name.matches("[a-z0-9-]+") ? FALLBACK_NAME : name;
  }

  private static List<String> notes(Draft draft) {
    List<String> notes = new ArrayList<>();
    notes.add(
        "The time is '%s', in UTC unless it names a zone. %s"
            .formatted(
                draft.time(),
                draft
                    .device()
                    .map("The device is '%s', the only field that is `low`"::formatted)
                    .orElse("No column seems to name a device, so all rows count as one's")));
    notes.addAll(draft.remarks());
    Map<String, List<String>> fieldsByRemark = new LinkedHashMap<>();
    for (Draft.Entry entry : draft.entries()) {
      for (String remark : entry.remarks()) {
        fieldsByRemark
            .computeIfAbsent(remark, unused -> new ArrayList<>())
            .add(entry.field().name());
      }
    }
    fieldsByRemark.forEach(
        (remark, fields) -> notes.add("Check " + String.join(", ", fields) + ": " + remark));
    return notes;
  }
}
