// Two threads add documents to a Lucene index, and then two search it.
// library: org.apache.lucene:lucene-core:9.12.3
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.ByteBuffersDirectory;

public class LuceneIndex {
    static void twice(ExecutorService pool, Callable<Integer> task) throws Exception {
        for (Future<Integer> result : pool.invokeAll(List.of(task, task))) {
            System.out.println(result.get());
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        IndexWriterConfig config = new IndexWriterConfig().setMaxBufferedDocs(40);
        try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), config)) {
            twice(pool, () -> {
                for (int i = 0; i < 300; i++) {
                    writer.addDocument(List.of(new TextField("body", "order " + i + " item" + i % 7, Field.Store.YES)));
                }
                return 300;
            });
            try (DirectoryReader reader = DirectoryReader.open(writer)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                twice(pool, () -> searcher.search(new TermQuery(new Term("body", "item3")), 1000).scoreDocs.length);
            }
        }
        pool.shutdown();
    }
}
