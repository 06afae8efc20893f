//! A Markdown table of figures, printed a row at a time.

/// A heading, and how many decimal places its figures get.
pub type Column = (&'static str, usize);

const NAME_WIDTH: usize = 28;

pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<f64>>,
}

impl Table {
    pub fn new(subject: &str, columns: Vec<Column>) -> Self {
        let table = Self {
            columns,
            rows: Vec::new(),
        };
        println!();
        table.line(subject, |_, (heading, _)| heading.into());
        table.line(&"-".repeat(NAME_WIDTH), |_, (heading, _)| {
            "-".repeat(heading.chars().count() - 1) + ":"
        });
        table
    }

    /// The row may leave its last columns empty.
    pub fn row(&mut self, name: &str, figures: Vec<f64>) {
        self.line(name, |place, (_, places)| {
            figures
                .get(place)
                .map(|figure| format!("{figure:.places$}"))
                .unwrap_or_default()
        });
        self.rows.push(figures);
    }

    pub fn summarise(mut self) {
        let column = |place: usize| self.rows.iter().map(move |row| row[place]);
        let places = 0..self.columns.len();
        let mean = |place| (column(place).map(f64::ln).sum::<f64>() / self.rows.len() as f64).exp();
        let means = places.clone().map(mean).collect();
        let worst = places
            .map(|place| column(place).fold(0.0, f64::max))
            .collect();
        self.row("Geometric mean", means);
        self.row("Worst", worst);
    }

    fn line(&self, name: &str, cell: impl Fn(usize, Column) -> String) {
        print!("| {name:NAME_WIDTH$} |");
        for (place, &column) in self.columns.iter().enumerate() {
            print!(
                " {:>width$} |",
                cell(place, column),
                width = column.0.chars().count()
            );
        }
        println!();
    }
}
