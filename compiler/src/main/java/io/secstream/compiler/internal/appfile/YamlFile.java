package io.secstream.compiler.internal.appfile;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.TextPlace;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;

/** A YAML file's text, parsed into nodes that keep their places and their spelling. */
record YamlFile(Path path, String text) {

  /** A space that YAML takes for a letter, where it was meant to indent or to separate. */
  private static final Pattern FALSE_SPACE =
      Pattern.compile("(?m)^(?:[^#'\"\\n]*?[-:,\\[{])?? *+([\\p{Zs}&&[^ ]])");

  static YamlValue read(Path path) {
    YamlFile file = new YamlFile(path, textOf(path));
    return new YamlValue(file, file.compose(), "the app", Optional.empty());
  }

  /** Marks count code points, and strings count UTF-16 units. */
  int offsetOf(Optional<Mark> mark) {
    return text.offsetByCodePoints(0, mark.map(Mark::getIndex).orElse(0));
  }

  String placeOf(int offset) {
    return path + ":" + TextPlace.of(text, offset);
  }

  InvalidAppException problem(Optional<Mark> mark, String problem) {
    int offset = offsetOf(mark);
    return new InvalidAppException(placeOf(offset), problem + falseSpaceUpToLineOf(offset));
  }

  /** Text copied from a web page has these, and the error that they cause shows nothing wrong. */
  private String falseSpaceUpToLineOf(int offset) {
    Matcher space = FALSE_SPACE.matcher(text);
    if (!space.find() || space.start() > offset) {
      return "";
    }
    return "; the likely cause is U+%04X at %s, which only looks like a space, so type a plain one"
        .formatted(text.codePointAt(space.start(1)), TextPlace.of(text, space.start(1)));
  }

  private static String textOf(Path path) {
    String place = path.toString();
    if (Files.isDirectory(path)) {
      throw new InvalidAppException(place, "this is a directory; name the app file in it");
    }
    try (InputStream input = Files.newInputStream(path)) {
      byte[] bytes = input.readNBytes(YamlLimits.MAX_BYTES + 1);
      if (bytes.length > YamlLimits.MAX_BYTES) {
        throw new InvalidAppException(place, "an app file may have at most 1 MiB; is this one?");
      }
      StringWriter text = new StringWriter();
      new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
      return text.toString().replaceAll("\r\n?", "\n");
    } catch (CharacterCodingException e) {
      throw new InvalidAppException(place, "the file is not UTF-8 text; save it as UTF-8", e);
    } catch (NoSuchFileException e) {
      throw new InvalidAppException(place, "there is no such file; check the path", e);
    } catch (AccessDeniedException e) {
      throw new InvalidAppException(place, "the file may not be read; check its permissions", e);
    } catch (IOException e) {
      throw new InvalidAppException(place, "the file cannot be read: " + e.getMessage(), e);
    }
  }

  private Node compose() {
    // One buffer for the whole text, so that no refill splits a surrogate pair.
    LoadSettings settings =
        LoadSettings.builder()
            .setBufferSize(text.length() + 1)
            .setMaxAliasesForCollections(YamlLimits.MAX_ALIASES)
            .build();
    try {
      new Parse(settings).parseString(text).forEach(new YamlLimits(this)::check);
      return new Compose(settings)
          .composeString(text)
          .orElseThrow(
              () -> problem(Optional.empty(), "the file is empty; give name, streams and queries"));
    } catch (MarkedYamlEngineException e) {
      throw problem(
          e.getProblemMark(),
          "this is not valid YAML: "
              + e.getProblem().strip()
              + "; check the indentation, brackets and quotes");
    } catch (ReaderException e) {
      throw new InvalidAppException(
          placeOf(Math.max(0, text.indexOf(e.getCodePoint()))),
          "YAML does not allow the character U+%04X; remove it".formatted(e.getCodePoint()),
          e);
    } catch (YamlEngineException e) {
      throw new InvalidAppException(
          path.toString(), "this is not valid YAML: " + e.getMessage(), e);
    }
  }
}
