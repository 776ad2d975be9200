name: clustering-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - chardet>=5.2
  - ipywidgets>=7.7
  - jinja2>=3.1
  - jupyterlab>=4.2
  - liac-arff>=2.5
  - markupsafe>=2.1
  - matplotlib-base>=3.9 # plain matplotlib would bring Qt along
  - narwhals>=2.0
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - regex>=2024.4
  - scikit-learn>=1.5
  - scipy>=1.15
  - threadpoolctl>=3.1
  - tqdm>=4.66
  - pip
  - pip:
      - -e .
