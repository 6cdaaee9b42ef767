package io.secstream.compiler.internal.sql;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.ParseException;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants;
import org.apache.calcite.sql.parser.babel.Token;
import org.apache.calcite.sql.parser.babel.TokenMgrError;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Parses one statement with Calcite's Babel parser, keeping the spelling of names. */
final class QueryParser {
  private static final int MAX_NAME_LENGTH = 1024;
  private static final int MAX_NESTING = 32;
  private static final String QUOTING_MEND =
      "a name with other characters than letters, digits and '_' goes in double quotes";

  /** Calcite's lexer knows the letters of only some scripts, so it is shown this one for all. */
  private static final char STAND_IN_LETTER = 'é';

  private static final Pattern FOREIGN_LETTER =
      Pattern.compile("[\\p{L}\\p{M}\\p{N}&&[^\\p{ASCII}]]");

  /** Text copied from a web page has no-break spaces, which Calcite would take for letters. */
  private static final Pattern ANY_SPACE = Pattern.compile("\\p{Zs}");

  private static final Pattern CURLY_QUOTE = Pattern.compile("[‘’‚“”„]");

  private final QueryText text;
  private final SqlBabelParserImpl parser;

  private QueryParser(QueryText text) {
    this.text = text;
    String shown =
        FOREIGN_LETTER
            .matcher(ANY_SPACE.matcher(text.sql()).replaceAll(" "))
            .replaceAll(letter -> String.valueOf(STAND_IN_LETTER).repeat(letter.group().length()));
    // The lexer loses its place if the input ends within a token.
    parser = new SqlBabelParserImpl(new StringReader(shown + "\n"));
    parser.setTabSize(1);
    parser.setQuotedCasing(Casing.UNCHANGED);
    parser.setUnquotedCasing(Casing.UNCHANGED);
    parser.setIdentifierMaxLength(MAX_NAME_LENGTH);
    parser.setConformance(SqlConformanceEnum.BABEL);
    parser.switchTo(SqlAbstractParserImpl.LexicalState.DQID);
  }

  static SqlNode parse(QueryText text, Collection<String> schemaNames) {
    QueryParser parser = new QueryParser(text);
    List<Token> tokens = parser.tokens();
    if (tokens.size() == 1) {
      throw text.problem(1, 1, "the SQL is empty; write a SELECT");
    }
    NameQuoting.apply(tokens, schemaNames);
    SqlNodeList statements = parser.statements();
    if (statements.size() > 1) {
      throw text.unsupported(
          statements.get(1), "more than one statement", "give each query its own name");
    }
    return statements.get(0);
  }

  /** Reads all tokens ahead. They stay chained in the parser, which sees any change to them. */
  private List<Token> tokens() {
    List<Token> tokens = new ArrayList<>();
    int nesting = 0;
    Token token = parser.token;
    do {
      token.next = nextToken();
      token = token.next;
      tokens.add(token);
      if (token.image.indexOf(STAND_IN_LETTER) >= 0 || token.image.indexOf(' ') >= 0) {
        token.image = asWritten(token);
      }
      nesting += token.kind == SqlBabelParserImplConstants.LPAREN ? 1 : 0;
      nesting -= token.kind == SqlBabelParserImplConstants.RPAREN ? 1 : 0;
      if (nesting > MAX_NESTING) {
        throw problem(token, "parentheses nest more than " + MAX_NESTING + " deep; remove some");
      }
    } while (token.kind != SqlBabelParserImplConstants.EOF);
    return tokens;
  }

  private Token nextToken() {
    try {
      return parser.token_source.getNextToken();
    } catch (TokenMgrError e) {
      SqlParserPos at =
          Objects.requireNonNullElse(parser.normalizeException(e).getPos(), SqlParserPos.ZERO);
      String rest = text.sql().substring(text.offsetOf(at.getLineNum(), at.getColumnNum()));
      throw text.problem(
          at.getLineNum(),
          at.getColumnNum(),
          CURLY_QUOTE.matcher(rest).lookingAt()
              ? "this is a curly quote; type a straight one, ' around a value or \" around a name"
              : "the SQL has a stray character or an unclosed comment here; " + QUOTING_MEND);
    }
  }

  private SqlNodeList statements() {
    try {
      return parser.SqlStmtList();
    } catch (ParseException e) {
      throw syntaxError(e.currentToken == null ? parser.token : e.currentToken.next);
    } catch (CalciteContextException e) {
      throw text.problem(e, "check the SQL here");
    } catch (RuntimeException e) {
      throw syntaxError(parser.token);
    } catch (StackOverflowError e) {
      throw problem(parser.token, "the SQL nests too deeply; simplify it");
    }
  }

  private InvalidAppException syntaxError(Token token) {
    if (token.kind == SqlBabelParserImplConstants.EOF) {
      return problem(token, "the SQL ends too early; check for an open parenthesis or clause");
    }
    return problem(
        token,
        "syntax error at '%s'; check the commas, parentheses and keywords before it (%s)"
            .formatted(asWritten(token), QUOTING_MEND));
  }

  private String asWritten(Token token) {
    return text.sql()
        .substring(
            text.offsetOf(token.beginLine, token.beginColumn),
            text.offsetOf(token.endLine, token.endColumn + 1));
  }

  private InvalidAppException problem(Token token, String problem) {
    return text.problem(token.beginLine, token.beginColumn, problem);
  }
}
